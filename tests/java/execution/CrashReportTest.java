// modes: default
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.misc.Unsafe;
import support.Check;
import support.Child;

public class CrashReportTest {
  static class Crasher {
    public static void main(String[] args) throws Exception {
      Unsafe.getUnsafe().putInt(8, 1);
    }
  }

  public static void main(String[] args) throws Exception {
    Child child = Child.java("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "CrashReportTest$Crasher").expect(134, "SIGSEGV", "libjvm.so+", "Crasher.main");
    String name = child.output().replaceFirst("(?s).*(bromo_err_pid\\d+\\.log).*", "$1");
    Check.contains("Crasher.main", Files.readString(Path.of(name)));
  }
}
