// flags: -Xbatch -XX:CompileThresholdScaling=0.05
import support.Check;

/** Checks that fail all the time, in handlers that drop the exception and in ones that look. */
public class FailedChecksTest {
  static final Object[] INPUTS = {"text", null, "", 5};

  public static void main(String[] args) {
    for (int i = 0; i < 3000; i++) {
      droppedExceptionsReachTheirOwnHandlers(i % 5);
      keptExceptionHasItsMessageAndTrace(i);
    }
  }

  static int share(int index) {
    return 100 / ((String) INPUTS[index]).length();
  }

  static int shareOrCode(int index) {
    try {
      try {
        return share(index);
      } catch (NullPointerException e) {
        return 1;
      } catch (IndexOutOfBoundsException e) {
        return 4;
      }
    } catch (ClassCastException e) {
      return 3;
    } catch (RuntimeException e) {
      return 2;
    }
  }

  static void droppedExceptionsReachTheirOwnHandlers(int index) {
    Check.equal(index == 0 ? 25 : index, shareOrCode(index));
  }

  static void keptExceptionHasItsMessageAndTrace(int excess) {
    Throwable kept = null;
    try {
      share(INPUTS.length + excess);
    } catch (ArithmeticException e) {
      throw new AssertionError("the wrong handler");
    } catch (RuntimeException e) {
      kept = e;
    }
    Check.equal("Index " + (4 + excess) + " out of bounds for length 4", kept.getMessage());
    Check.equal("share", kept.getStackTrace()[0].getMethodName());
  }
}
