// modes: default
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import support.Child;

/** Runs a modern program under each JDK 21 or 25 in /usr/lib/jvm or BROMO_TEST_JDKS. */
public class LaterReleasesTest {
  static final String PROGRAM =
      """
      import java.lang.management.ManagementFactory;
      import java.util.concurrent.*;

      public class Modern {
        sealed interface Shape {}
        record Square(int side) implements Shape {}
        record Dot() implements Shape {}

        public static void main(String[] args) throws Exception {
          System.out.println(System.getProperty("java.vm.name"));
          Shape shape = new Square(3);
          System.out.println(switch (shape) {
            case Square(int side) -> "side " + side + " of " + shape;
            case Dot dot -> "dot";
          });
          try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            System.out.println(executor.submit(() -> {
              Thread.sleep(1);
              return "virtual " + Thread.currentThread().isVirtual();
            }).get());
          }
          System.out.println("walked "
              + StackWalker.getInstance().walk(frames -> frames.findFirst()).get().getMethodName());
          System.out.println("threw " + new Throwable().getStackTrace()[0].getMethodName());
          long id = Thread.currentThread().threadId();
          System.out.println("bean " + ManagementFactory.getThreadMXBean().getThreadInfo(id)
              .getThreadName());
        }
      }
      """;

  public static void main(String[] args) throws Exception {
    Files.writeString(Path.of("Modern.java"), PROGRAM);
    for (Path jdk : laterJdks()) modernProgramRuns(jdk);
  }

  static List<Path> laterJdks() throws Exception {
    List<Path> candidates = new ArrayList<>();
    File[] installed = new File("/usr/lib/jvm").listFiles();
    for (File jdk : installed == null ? new File[0] : installed) candidates.add(jdk.toPath());
    for (String jdk : System.getenv().getOrDefault("BROMO_TEST_JDKS", "").split(":")) {
      candidates.add(Path.of(jdk));
    }
    List<Path> found = new ArrayList<>();
    for (Path jdk : candidates) {
      if (!Files.exists(jdk.resolve("release")) || Files.isSymbolicLink(jdk)) continue;
      String release = Files.readString(jdk.resolve("release"));
      if (release.matches("(?s).*JAVA_VERSION=\"(21|25)\\b.*")) found.add(jdk);
    }
    return found;
  }

  static void modernProgramRuns(Path jdk) throws Exception {
    Child.tool("bromo", "install", "--no-image", "--jdk", jdk.toString(), "home").expect(0);
    Child.run(new ProcessBuilder("home/bin/java", "Modern.java"))
        .expect(
            0,
            "Bromo 64-Bit Server VM",
            "side 3 of Square[side=3]",
            "virtual true",
            "walked main",
            "threw main",
            "bean main");
  }
}
