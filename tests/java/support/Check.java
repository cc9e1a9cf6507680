package support;

import java.util.Arrays;
import java.util.Objects;

/** Assertions for self-checking programs. A failure is an AssertionError, which ends the test. */
public final class Check {
  /** Code that is expected to throw. */
  public interface Action {
    void run() throws Throwable;
  }

  // A home whose launcher is only a link runs the host's VM, where every test would pass.
  static {
    if (!Boolean.getBoolean("test.reference")) {
      equal("Bromo 64-Bit Server VM", System.getProperty("java.vm.name"));
    }
  }

  private Check() {}

  public static void that(boolean condition, String promise) {
    if (!condition) throw new AssertionError(promise);
  }

  public static void equal(long expected, long actual) {
    if (expected != actual) throw mismatch(expected, actual);
  }

  /** Tells 0.0 from -0.0, and takes NaN to equal itself. */
  public static void equal(double expected, double actual) {
    if (Double.compare(expected, actual) != 0) throw mismatch(expected, actual);
  }

  /** Compares arrays by their content. */
  public static void equal(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) throw mismatch(expected, actual);
  }

  public static void same(Object expected, Object actual) {
    if (expected != actual) throw mismatch(expected, actual);
  }

  public static void contains(String part, String text) {
    if (text == null || !text.contains(part)) throw mismatch("text with " + part, text);
  }

  /** Returns what the action threw, which must be of exactly that class. */
  public static <T extends Throwable> T thrown(Class<T> type, Action action) {
    try {
      action.run();
    } catch (Throwable thrown) {
      if (thrown.getClass() == type) return type.cast(thrown);
      throw new AssertionError("expected " + type.getName() + " but got " + thrown, thrown);
    }
    throw new AssertionError("expected " + type.getName() + " but nothing was thrown");
  }

  private static AssertionError mismatch(Object expected, Object actual) {
    return new AssertionError(
        "expected " + Arrays.deepToString(new Object[] {expected})
            + " but got " + Arrays.deepToString(new Object[] {actual}));
  }
}
