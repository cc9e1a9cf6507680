// needs: org.openjdk.jcstress:jcstress-core:0.16
import java.util.List;
import support.Launch;

/** The memory model. jcstress ends badly if it sees an outcome that jcstress/MemoryModel forbids. */
public class Jcstress {
  static final List<String> SETTINGS = List.of("-Xint", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
      "-XX:+UseParallelGC", "-XX:+UseG1GC", "-XX:+UseConcMarkSweepGC", "-XX:+UseParNewGC");

  public static void main(String[] args) throws Exception {
    for (String setting : SETTINGS) {
      int status = Launch.java("org.openjdk.jcstress.Main", "-f", "1", "-iters", "1", "-time", "500",
          "-sc", "false", "-jvmArgs", "-XX:+IgnoreUnrecognizedVMOptions " + setting).waitFor();
      if (status != 0) throw new AssertionError("jcstress failed with " + setting);
    }
    System.out.println("no forbidden outcome with " + SETTINGS.size() + " settings");
  }
}
