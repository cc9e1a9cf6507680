// needs: com.google.guava:guava-testlib:23.0 com.google.guava:guava-tests:23.0:tests junit:junit:4.13.2
// needs: com.google.truth:truth:0.34 com.google.truth.extensions:truth-java8-extension:0.34
// needs: org.mockito:mockito-core:3.9.0 org.easymock:easymock:5.4.0 com.google.jimfs:jimfs:1.1
// needs: com.google.caliper:caliper:1.0-beta-2
// flags: -ea -Xmx2g --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED
import com.google.common.collect.testing.AbstractTester;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import junit.framework.JUnit4TestAdapter;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestFailure;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/**
 * The published tests of Guava. Most are generated, for each feature of each collection. With
 * -Dshare=PERCENT only that share of those runs, chosen by -Dseed=NUMBER.
 */
public class Guava extends support.Suite {
  static final int SHARE = Integer.getInteger("share", 100);
  static final long SEED = Long.getLong("seed", 1);

  public static void main(String[] args) throws Exception {
    new Guava().run();
  }

  @Override
  protected void runClass(String name) throws ReflectiveOperationException {
    Class<?> type = Class.forName(name);
    if (!Modifier.isAbstract(type.getModifiers())) runTree(testsOf(type));
  }

  private static Test testsOf(Class<?> type) throws ReflectiveOperationException {
    try {
      return (Test) type.getMethod("suite").invoke(null);
    } catch (NoSuchMethodException e) {
      return TestCase.class.isAssignableFrom(type) ? new TestSuite(type) : new JUnit4TestAdapter(type);
    }
  }

  private void runTree(Test test) {
    if (test instanceof TestSuite suite) {
      Collections.list(suite.tests()).forEach(this::runTree);
    } else if (isChosen(test)) {
      runLeaf(test);
    }
  }

  /** By name, since the order of tests follows that of reflection, which differs between VMs. */
  private static boolean isChosen(Test test) {
    if (SHARE >= 100 || !(test instanceof AbstractTester<?> generated)) return true;
    return new SplittableRandom(SEED << 32 ^ generated.getName().hashCode()).nextInt(100) < SHARE;
  }

  /** A leaf is one test of JUnit 3, or a whole class of JUnit 4. */
  private void runLeaf(Test test) {
    TestResult result = new TestResult();
    test.run(result);
    Thread.interrupted();
    var failures = failuresOf(result);
    failures.forEach(failure -> fail(failure.failedTest().toString(), failure.thrownException()));
    for (int i = failures.size(); i < result.runCount(); i++) pass();
  }

  private static List<TestFailure> failuresOf(TestResult result) {
    var failures = Collections.list(result.failures());
    failures.addAll(Collections.list(result.errors()));
    return failures;
  }
}
