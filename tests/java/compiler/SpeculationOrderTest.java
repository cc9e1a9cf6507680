// flags: -Xbatch -Xmx32m
import support.Check;

/** No operation moves out of a loop, and so ahead of a test there that makes it safe. */
public class SpeculationOrderTest {
  static Object garbage;
  static int garbageLength = 1;

  public static void main(String[] args) {
    aWidenedDivisorIsTestedFirst();
    aDivisorThatIsFarFromTheTestedValueIsTestedFirst();
    anIndexThatNoLongerUsesTheTestedValueIsTestedFirst();
    anElementIsNotTakenForWhatItsArrayIsLaterCastTo();
  }

  static void aWidenedDivisorIsTestedFirst() {
    for (int i = 0; i < 30_000; i++) {
      int divisor = i % 8;
      Check.equal(divisor == 0 ? 0L : divisor + 9 * (1000 / divisor), divideUnlessZero(divisor, 9));
    }
  }

  /** The test is of the int, and the divisor is a long that was made of it before the loop. */
  static long divideUnlessZero(int divisor, int count) {
    long wide = divisor;
    long sum = wide;
    for (int i = 0; i < count; i++) {
      if (divisor != 0) sum += 1000 / wide;
    }
    return sum;
  }

  static void aDivisorThatIsFarFromTheTestedValueIsTestedFirst() {
    int[] sums = {0, 9 * 142, 9 * 41, 9 * 28};
    int[] other = new int[40];
    for (int i = 0; i < 30_000; i++) {
      Check.equal(sums[i % 4], divideIfDigit(i % 4 - 1, i % 3 == 0, other, 9));
    }
  }

  /** The second loop is unswitched, after which the first is looked at again. */
  static int divideIfDigit(int x, boolean fills, int[] other, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      if (x >= 0 && x < 10) sum += 1000 / ((((x + 1) * 3 >> 1) * 5 >> 1) * 7 >> 1);
      if (Thread.currentThread().isInterrupted()) return -1;
    }
    for (int i = 0; i < other.length; i++) {
      if (fills) {
        other[i] = i;
      } else {
        other[i] += 2;
      }
    }
    return sum;
  }

  static void anIndexThatNoLongerUsesTheTestedValueIsTestedFirst() {
    for (int i = 0; i < 30_000; i++) boxPredecessor(i % 160, 9);
    for (int value : new int[] {Integer.MAX_VALUE - 200, Integer.MIN_VALUE + 200}) {
      boxPredecessor(value, 9);
      Check.equal((Object) (value - 1), garbage);
    }
  }

  /** The index into the cache of boxes becomes `value + 127` once `copy` is known to be `value`. */
  static void boxPredecessor(int value, int count) {
    int copy = value;
    for (int i = 0; i < count; i++) {
      garbage = copy - 1;
      copy = value;
    }
  }

  static void anElementIsNotTakenForWhatItsArrayIsLaterCastTo() {
    Object[] texts = new String[1];
    Object[] numbers = new Integer[1];
    for (int i = 0; i < 30_000; i++) {
      boolean isText = i % 4 != 0;
      Object[] values = isText ? texts : numbers;
      Check.equal(isText ? 27 : 0, storeAndMeasure(values, isText ? "abc" : i, 9));
      Check.equal(isText ? 27 : 0, loadAndMeasure(values, 9));
    }
    garbageLength = 1 << 20;
    Check.equal(0, storeAndMeasure(numbers, -16, 20));
    Check.equal(0, loadAndMeasure(numbers, 20));
  }

  /** Opening an Integer as a String would show the collector its number as a reference. */
  static int storeAndMeasure(Object[] values, Object first, int count) {
    values[0] = first;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      garbage = new int[garbageLength];
      if (values instanceof String[] texts) sum += texts[0].length();
    }
    return sum;
  }

  static int loadAndMeasure(Object[] values, int count) {
    if (values[0] == null) return -1;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      garbage = new int[garbageLength];
      if (values instanceof String[] texts) sum += texts[0].length();
    }
    return sum;
  }
}
