package support;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.io.PrintStream;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the tests in the class path's "-tests.jar", and prints those that fail. Some fail on any VM,
 * for want of their source tree or of an older JDK.
 */
public final class Suite implements TestExecutionListener {
  private final Set<String> failed = new TreeSet<>();
  private int passed;

  public static void run() throws IOException {
    PrintStream out = System.out;
    System.setOut(System.err);
    Suite suite = new Suite();
    var launcher = LauncherFactory.create();
    testClasses().filter(name -> name.matches(System.getProperty("only", ".*"))).forEach(name -> {
      System.err.println("Running " + name);
      launcher.execute(LauncherDiscoveryRequestBuilder.request().selectors(selectClass(name)).build(), suite);
    });
    suite.failed.forEach(out::println);
    out.println(suite.passed + " tests pass, and " + suite.failed.size() + " fail");
    System.exit(0);
  }

  private static Stream<String> testClasses() throws IOException {
    String path = System.getProperty("java.class.path").replaceFirst(".*:(.*-tests\\.jar).*", "$1");
    return new JarFile(path).stream().map(entry -> entry.getName().replace('/', '.'))
        .filter(name -> name.matches("[^$]*Test\\.class"))
        .map(name -> name.replace(".class", "")).sorted();
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      failed.add(test.getUniqueId());
      System.err.println("Failed " + test.getUniqueId() + ": " + result.getThrowable().orElseThrow());
    } else if (test.isTest()) {
      passed++;
    }
  }
}
