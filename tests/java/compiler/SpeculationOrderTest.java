// flags: -Xbatch
import support.Check;

/** Cases that the differential fuzzer found: an operation moved ahead of the test it relies on. */
public class SpeculationOrderTest {
  public static void main(String[] args) {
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
}
