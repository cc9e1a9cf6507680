import java.nio.file.Files;
import java.nio.file.Path;
import support.Check;
import support.Child;

// modes: default
/** A C program creates the VM, attaches a thread to it, and destroys it. */
public class EmbeddingTest {
  public static void main(String[] args) throws Exception {
    String home = System.getProperty("java.home");
    String source =
        Path.of(System.getProperty("test.root"), "tests/java/jni/embedding/host.c").toString();
    String include = "-I" + home + "/include";
    Child.run(new ProcessBuilder("clang-19", include, include + "/linux", source, "-o", "host"))
        .expect(0);
    Path library = Path.of(home, "lib/server/libjvm.so");
    runHost(library);
    runHost(Files.createSymbolicLink(Path.of("./libjvm.so"), library));
  }

  static void runHost(Path library) throws Exception {
    String classPath = "-Djava.class.path=" + System.getProperty("java.class.path");
    Child host = Child.run(new ProcessBuilder("./host", library.toString(), classPath));
    host.expect(0, "Exception in thread \"guest\" java.lang.Error: left pending");
    Check.contains("main on " + System.getProperty("java.vm.name"), host.output());
    Check.contains("guest on", host.output());
    Check.that(host.output().endsWith("hook\ndestroyed\n"), "hooks run before the VM is destroyed");
  }

  static void greet() {
    System.out.println(
        Thread.currentThread().getName() + " on " + System.getProperty("java.vm.name"));
    if (Thread.currentThread().isDaemon()) throw new Error("left pending");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
  }
}
