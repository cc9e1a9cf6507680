// modes: default
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import support.Check;
import support.Child;

/** The environment and the flags change results exactly as they do without a cache. */
public class ChangedSettingsTest {
  public static void main(String[] args) throws Exception {
    Project project = new Project("settings", """
        class Work {
          static final long NUMBER = Long.parseLong(System.getenv("NUMBER"));
          static final String TEXT = System.getenv("TEXT");
          static final boolean IS_LOUD = System.getenv("LOUD") != null;
          static final Long BOXED = NUMBER;
          static Object kept;
          static long mixed;
          static long step(int i) {
            int asserted = 0;
            assert (asserted = 1000) > 0;
            kept = new int[i % 64];
            mixed = (NUMBER ^ i) + BOXED * i;
            return NUMBER % 10 + TEXT.length() + (IS_LOUD ? 100 : 0) + asserted;
          }
        }""");
    secretsStayOutOfTheCache(project);
    staticFinalsFollowTheEnvironment(project);
    project.expect(1104, "-ea");
    for (String flag : List.of("-Xmx16m", "-Xmx8g", "-XX:+UseG1GC", "-XX:+UseConcMarkSweepGC")) {
      project.expect(104, flag, "-XX:+VerifyHeap");
    }
    Check.that(!project.expect(104, "-Xshare:off").output().contains("Used"), "the cache is off");
    jarsWithSerialNumbersAreOneProgram(project);
  }

  static void jarsWithSerialNumbersAreOneProgram(Project project) throws Exception {
    var jarTool = java.util.spi.ToolProvider.findFirst("jar").orElseThrow();
    for (String jar : List.of("booter-20240101_1.jar", "booter-20240102_3.jar")) {
      Check.equal(0, jarTool.run(System.out, System.err, "cfe", jar, "Main", "-C", project.classPath, "."));
      ProcessBuilder command = Child.toolCommand("java", "-Xbatch", "-Xlog:cache=debug", "-jar", jar);
      command.environment().putAll(project.environment);
      Check.equal(jar.endsWith("3.jar"), Child.run(command).expect(0).output().contains("Used Work::step"));
    }
  }

  static void secretsStayOutOfTheCache(Project project) throws Exception {
    long number = 7_391_846_205_517_283_941L;
    String text = "swordfish-pie";
    project.environment.put("NUMBER", Long.toString(number));
    project.environment.put("TEXT", text);
    project.warm(1 + text.length());
    project.expect(1 + text.length(), "-Xbootclasspath/a:" + project.classPath);
    byte[] bits = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array();
    for (Path file : Project.filesIn(project.cache)) {
      String contents = Files.readString(file, StandardCharsets.ISO_8859_1);
      for (String secret : List.of(text, Long.toString(number), new String(bits, StandardCharsets.ISO_8859_1))) {
        Check.that(!contents.contains(secret), "no secret is in " + file);
      }
    }
  }

  static void staticFinalsFollowTheEnvironment(Project project) throws Exception {
    project.environment.put("NUMBER", "3");
    project.environment.put("TEXT", "a");
    Check.contains("Used Work::step: optimised code", project.expect(4).output());
    project.environment.put("LOUD", "yes");
    project.expect(104);
  }
}
