// modes: default stress
// flags: -Xbatch
// flags: -Xbatch -XX:UseAVX=0 -XX:StressDeoptimization=5000
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import support.Check;

/** Each promise warms a method up on one path, and then sends it down another. */
public class DeoptimizationTest {
  static final int WARM = 20_000;

  public static void main(String[] args) throws Throwable {
    valuesOfEveryTypeSurviveATrapInAnInlinedCall();
    removedObjectsAreRebuiltWithTheirCyclesAndLocks();
    aRunningFrameSeesAnOverrideThatItsCalleeLoads();
    aRunningLoopSeesANewCallSiteTarget();
    anUnexpectedExceptionFindsItsHandlerAndReleasesLocks();
    stackOverflowLeavesNoLockHeld();
    readingATruncatedFileThrows();
  }

  static double mix(int i, long l, float f, double d, String s, int[] array, long last) {
    return i + l + f + d + s.length() + element(array, i) + last;
  }

  static int element(int[] array, int index) {
    return index < array.length ? array[index] : -index;
  }

  static void valuesOfEveryTypeSurviveATrapInAnInlinedCall() {
    int[] array = {10, 20};
    for (int i = 0; i < WARM; i++) Check.equal(35.5, mix(1, 2, 3, 4.5, "", array, 5));
    Check.equal(0x1p40 - 2.5, mix(7, 1L << 40, -3, 4.5, "abc", array, -3));
  }

  static final class Link {
    Link next;
    long number;
    final byte[] bytes = new byte[2];
  }

  static Link escaped;
  static boolean wasLocked;

  static long link(long number, boolean escapes) {
    Link first = new Link();
    Link second = new Link();
    first.next = second;
    second.next = first;
    second.number = number;
    first.bytes[1] = (byte) number;
    synchronized (second) {
      if (escapes) {
        escaped = first;
        wasLocked = Thread.holdsLock(second);
      }
      return first.next.number;
    }
  }

  static void removedObjectsAreRebuiltWithTheirCyclesAndLocks() {
    for (int i = 0; i < WARM; i++) Check.equal(i, link(i, false));
    Check.equal(-1L << 40 | 0xfe, link(-1L << 40 | 0xfe, true));
    Check.same(escaped, escaped.next.next);
    Check.equal(new byte[] {0, -2}, escaped.bytes);
    Check.that(wasLocked && !Thread.holdsLock(escaped.next), "the lock is held just in its block");
  }

  static class Base {
    int value() {
      return 1;
    }
  }

  static class Derived extends Base {
    @Override
    int value() {
      return 2;
    }
  }

  static int sumOver(ThreadLocal<String> name) throws ReflectiveOperationException {
    return new Base().value() + create(name.get()).value();
  }

  static Base create(String name) throws ReflectiveOperationException {
    return (Base) Class.forName(name).getDeclaredConstructor().newInstance();
  }

  static void aRunningFrameSeesAnOverrideThatItsCalleeLoads() throws ReflectiveOperationException {
    ThreadLocal<String> name = ThreadLocal.withInitial(() -> "DeoptimizationTest$Base");
    for (int i = 0; i < WARM; i++) Check.equal(2, sumOver(name));
    name.set("DeoptimizationTest$Derived");
    Check.equal(3, sumOver(name));
  }

  static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(boolean.class));
  static final MethodHandle GOES_ON = SITE.dynamicInvoker();
  static volatile int turns;

  static void aRunningLoopSeesANewCallSiteTarget() throws Throwable {
    SITE.setTarget(MethodHandles.constant(boolean.class, true));
    Thread stopper =
        new Thread(
            () -> {
              while (turns < 20 * WARM) Thread.yield();
              SITE.setTarget(MethodHandles.constant(boolean.class, false));
            });
    stopper.start();
    while ((boolean) GOES_ON.invokeExact()) turns = Math.min(turns + 1, 20 * WARM);
    stopper.join();
    Check.equal(20 * WARM, turns);
  }

  static final Object LOCK = new Object();

  static synchronized int divide(int dividend, int divisor) {
    synchronized (LOCK) {
      return Math.floorDiv(dividend, divisor);
    }
  }

  static int divideOrDefault(int dividend, int divisor) {
    int fallback = dividend * 3;
    try {
      return divide(dividend, divisor);
    } catch (ArithmeticException e) {
      return fallback;
    }
  }

  static void anUnexpectedExceptionFindsItsHandlerAndReleasesLocks() {
    for (int i = 0; i < WARM; i++) Check.equal(i / 2, divideOrDefault(i, 2));
    // Often enough for the code to be compiled again, with a landing pad.
    for (int i = 0; i < WARM; i++) Check.equal(3 * i, divideOrDefault(i, 0));
    Check.that(!Thread.holdsLock(LOCK), "the block's lock is released");
    Check.that(!Thread.holdsLock(DeoptimizationTest.class), "the method's lock is released");
  }

  static synchronized int descend(int depth) {
    return depth == 0 ? 0 : 1 + descend(depth - 1);
  }

  static void stackOverflowLeavesNoLockHeld() {
    for (int i = 0; i < WARM; i++) Check.equal(3, descend(3));
    Check.thrown(StackOverflowError.class, () -> descend(Integer.MAX_VALUE));
    Check.that(!Thread.holdsLock(DeoptimizationTest.class), "every level's lock is released");
  }

  static int sum(ByteBuffer buffer) {
    int sum = 0;
    for (int i = 0; i < 16; i += 4) sum += buffer.getInt(i);
    return sum;
  }

  static void readingATruncatedFileThrows() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
      ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096);
      for (int i = 0; i < WARM; i++) Check.equal(0, sum(buffer));
      file.setLength(0);
      Check.thrown(InternalError.class, () -> Check.equal(0, sum(buffer) * descend(3)));
    }
  }
}
