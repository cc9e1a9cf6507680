import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.LongSupplier;

/** Exceptions, and other walks of the stack. */
public class Stacks {
  private static class Signal extends RuntimeException {
    Signal() {
      super(null, null, false, false);
    }
  }

  private static final int DEPTH = 20;
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final String[] inputs = {"12", "x", null, "7"};
  private int cleanups;

  private static long below(int depth, LongSupplier work) {
    return depth == 0 ? work.getAsLong() : below(depth - 1, work) + 1;
  }

  private static long failures(int depth, LongSupplier work) {
    long caught = 0;
    for (int i = 0; i < 100; i++) {
      try {
        below(depth, work);
      } catch (RuntimeException e) {
        caught++;
      }
    }
    return caught;
  }

  private static long signal() {
    throw new Signal();
  }

  private static long fail() {
    throw new IllegalStateException("failed");
  }

  public long throwNear() {
    return failures(1, Stacks::signal);
  }

  public long throwFar() {
    return failures(DEPTH, Stacks::signal);
  }

  public long throwWithTrace() {
    return failures(DEPTH, Stacks::fail);
  }

  private synchronized long cleanUpBelow(int depth) {
    try {
      return depth == 0 ? signal() : cleanUpBelow(depth - 1);
    } finally {
      cleanups++;
    }
  }

  public long throwThroughFinally() {
    cleanups = 0;
    return failures(0, () -> cleanUpBelow(8)) + cleanups;
  }

  public long failedChecks() {
    long sum = 0;
    for (int i = 0; i < 100; i++) {
      try {
        sum += 100 / (inputs[i % 5].length() - 1);
      } catch (NullPointerException | ArrayIndexOutOfBoundsException | ArithmeticException e) {
        sum++;
      }
    }
    return sum;
  }

  public long stackTraces() {
    return below(DEPTH, () -> new Throwable().getStackTrace()[1].getMethodName().length());
  }

  public long walkFrames() {
    return below(DEPTH, () -> WALKER.walk(frames -> frames.limit(DEPTH).count()));
  }

  public long callerClass() {
    return below(DEPTH, () -> WALKER.getCallerClass().getName().length());
  }

  @SuppressWarnings("removal")
  public long privileged() {
    PrivilegedAction<Object> action = AccessController::getContext;
    return below(DEPTH, () -> AccessController.doPrivileged(action) == null ? 0 : 1);
  }

  private static int recurse(int depth) {
    return recurse(depth + 1) + 1;
  }

  public long overflow() {
    try {
      return recurse(0);
    } catch (StackOverflowError e) {
      return 1;
    }
  }
}
