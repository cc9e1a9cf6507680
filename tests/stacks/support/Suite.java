package support;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.TreeSet;
import java.util.jar.JarFile;

/**
 * Runs the test classes in the class path's "-tests.jar", or those that match -Donly=REGEX, and
 * prints the tests that fail or skip themselves. Some fail on any VM, for want of their source tree
 * or of an older JDK.
 */
public abstract class Suite {
  private final TreeSet<String> failed = new TreeSet<>();
  private final TreeSet<String> skipped = new TreeSet<>();
  private int passed;

  protected abstract void runClass(String name) throws Throwable;

  protected final void pass() {
    passed++;
  }

  protected final void skip(String test, Throwable reason) {
    skipped.add(test);
    System.err.println("Skipped " + test + ": " + reason);
  }

  protected final void fail(String test, Throwable thrown) {
    failed.add(test);
    System.err.println("Failed " + test + ": " + thrown);
  }

  public final void run() throws IOException {
    PrintStream out = System.out;
    System.setOut(System.err);
    for (String name : testClasses()) {
      long before = cpuMillis();
      try {
        runClass(name);
      } catch (Throwable thrown) {
        fail(name, thrown);
      }
      System.err.println("Ran " + name + " in " + (cpuMillis() - before) + " ms of CPU");
    }
    skipped.forEach(test -> out.println("Skipped " + test));
    failed.forEach(test -> out.println("Failed " + test));
    out.println(passed + " tests pass, " + skipped.size() + " skip themselves and " + failed.size() + " fail");
    System.exit(passed > 0 ? 0 : 1);
  }

  private static List<String> testClasses() throws IOException {
    String path = System.getProperty("java.class.path").replaceFirst(".*:(.*-tests\\.jar).*", "$1");
    try (var jar = new JarFile(path)) {
      return jar.stream().map(entry -> entry.getName().replace('/', '.'))
          .filter(name -> name.matches("[^$]*Test\\.class"))
          .map(name -> name.replace(".class", ""))
          .filter(name -> name.matches(System.getProperty("only", ".*"))).sorted().toList();
    }
  }

  private static long cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }
}
