// modes: default
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import support.Check;
import support.Child;

/** The ways to start a program, and the options that reach it. */
public class LaunchTest {
  public static void main(String[] args) throws Exception {
    versionNamesTheVmAndItsMode();
    exitStatusComesFromTheProgram();
    optionsReachTheProgram();
    smallestStackIsEnoughToStart();
    environmentAddsOptions();
    toolsBuildAndRunAModularJar();
    sourceFileRuns();
    logsGoWhereTheyAreSent();
  }

  static void versionNamesTheVmAndItsMode() throws Exception {
    Child.java("-version").expect(0, System.getProperty("java.vm.name"), "mixed mode");
    Child.java("-Xint", "-version").expect(0, "interpreted mode");
  }

  static void exitStatusComesFromTheProgram() throws Exception {
    Child.java("LaunchTest$Exit", "42").expect(42, "hook ran");
    Child.java("LaunchTest$Exit", "x")
        .expect(1, "Exception in thread \"main\" java.lang.NumberFormatException", "hook ran");
  }

  static void optionsReachTheProgram() throws Exception {
    Child.java("-Dcolour=grün", "-ea:LaunchTest", "-XX:ActiveProcessorCount=5", "LaunchTest$Show")
        .expect(0, "colour grün", "assertions true", "processors 5");
    Child.java("-XX:AutoBoxCacheMax=1000", "LaunchTest$Show").expect(0, "one box true");
    Child.java("-ea", "-da:...", "LaunchTest$Show").expect(0, "assertions false");
  }

  static void smallestStackIsEnoughToStart() throws Exception {
    Child.java("-Xss136k", "-Xshare:off", "-version").expect(0);
  }

  static void environmentAddsOptions() throws Exception {
    ProcessBuilder command = Child.javaCommand("LaunchTest$Show");
    command.environment().put("JAVA_TOOL_OPTIONS", "-Dcolour='dark red'");
    Child.run(command)
        .expect(0, "Picked up JAVA_TOOL_OPTIONS", "colour dark red", "[-Dcolour=dark red,");
  }

  static void toolsBuildAndRunAModularJar() throws Exception {
    Files.writeString(Path.of("module-info.java"), "module app {}");
    Files.writeString(Path.of("Main.java"), """
        package app;
        public class Main {
          public static void main(String[] args) {
            System.out.println("named " + Main.class.getModule().isNamed());
          }
        }
        """);
    Child.tool("javac", "-d", "classes", "module-info.java", "Main.java").expect(0);
    Child.tool("jar", "cfe", "app.jar", "app.Main", "-C", "classes", ".").expect(0);
    Child.java("-jar", "app.jar").expect(0, "named false");
    Child.java("--module-path", "app.jar", "-m", "app").expect(0, "named true");
  }

  static void sourceFileRuns() throws Exception {
    Path example = Path.of(System.getProperty("test.root"), "examples", "Primes.java");
    Child.java(example.toString(), "100").expect(0, "25 primes below 100");
  }

  static void logsGoWhereTheyAreSent() throws Exception {
    Child.java("-verbose:class", "LaunchTest$Show")
        .expect(0, "[info][class,load] LaunchTest$Show source: file:");
    Child child = Child.java("-Xlog:gc:file=gc.log", "LaunchTest$Collect").expect(0);
    Check.equal("", child.output());
    Check.contains("Pause Full (System.gc())", Files.readString(Path.of("gc.log")));
  }

  static class Exit {
    public static void main(String[] args) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
      System.exit(Integer.parseInt(args[0]));
    }
  }

  static class Show {
    public static void main(String[] args) {
      System.out.println("one box " + (Integer.valueOf(1000) == Integer.valueOf(1000)));
      System.out.println("colour " + System.getProperty("colour"));
      System.out.println("assertions " + LaunchTest.class.desiredAssertionStatus());
      System.out.println("processors " + Runtime.getRuntime().availableProcessors());
      System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
    }
  }

  static class Collect {
    public static void main(String[] args) {
      System.gc();
    }
  }
}
