// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// modes: default comp
import java.util.Random;
import support.Check;

/** What the compiler rewrites gives the results of what it leaves alone. */
public class ArithmeticTest {
  static final long[] EDGES = {
    0, 1, -1, 6, 7, -7, 8, -8, 1023, -1025, Integer.MAX_VALUE, Integer.MIN_VALUE,
    Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1
  };
  static final double[] REALS = {0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY};

  /** Hides a constant from the compiler. */
  static volatile int one = 1;

  public static void main(String[] args) {
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      long value = round % 2 == 0 ? EDGES[round / 2 % EDGES.length] : random.nextLong() >> round;
      intsDivideByConstants((int) value);
      longsDivideByConstants(value);
      shiftsMakeRotations((int) value, round);
      masksOfTheLowestBit((int) value, value);
      rangesAllowForOverflow((int) value);
      negatedComparisonsHoldForNan(REALS[round % REALS.length], REALS[round / 7 % REALS.length]);
    }
  }

  static void intsDivideByConstants(int x) {
    Check.equal(x / (2 * one), x / 2);
    Check.equal(x / (7 * one), x / 7);
    Check.equal(x / (-8 * one), x / -8);
    Check.equal(x / -one, x / -1);
    Check.equal(x / (Integer.MAX_VALUE * one), x / Integer.MAX_VALUE);
    Check.equal(x / (Integer.MIN_VALUE * one), x / Integer.MIN_VALUE);
    Check.equal(x % (1024 * one), x % 1024);
    Check.equal(x % (-10 * one), x % -10);
    Check.equal((x >>> 1) % (16 * one), (x >>> 1) % 16);
  }

  static void longsDivideByConstants(long x) {
    Check.equal(x / (3L * one), x / 3);
    Check.equal(x / (-7L * one), x / -7);
    Check.equal(x / ((1L << 40) * one), x / (1L << 40));
    Check.equal(x / (Long.MAX_VALUE * one), x / Long.MAX_VALUE);
    Check.equal(x % (1_000_000_007L * one), x % 1_000_000_007L);
    Check.equal(x % (Long.MIN_VALUE * one), x % Long.MIN_VALUE);
  }

  static void shiftsMakeRotations(int x, int distance) {
    Check.equal(x << 5 * one | x >>> 27, x << 5 | x >>> 27);
    Check.equal(x << distance * one | x >>> -distance, x << distance | x >>> -distance);
  }

  static void masksOfTheLowestBit(int x, long y) {
    Check.equal(x & -(x * one), x & -x);
    Check.equal(y & (y - one), (y - 1) & y);
    Check.equal(y & (x ^ -one), ~(long) x & y);
    Check.equal((x & (x - one)) == 0, (x & (x - 1)) == 0);
    Check.equal((x ^ -one) & ((int) (y >> 9) ^ -one), ~x & ~(int) (y >> 9));
  }

  static void rangesAllowForOverflow(int x) {
    if (x > 0) Check.that(x + 1 > 0 == (x != Integer.MAX_VALUE), "a positive sum may wrap");
    if (x < 0) Check.that(-x > 0 == (x != Integer.MIN_VALUE), "a negation may wrap");
    Check.that(Math.abs(x) >= 0 == (x != Integer.MIN_VALUE), "an absolute value may be negative");
  }

  static void negatedComparisonsHoldForNan(double a, double b) {
    int holding = (a < b ? 1 : 0) + (a >= b ? 1 : 0);
    int failing = (!(a > b) ? 1 : 0) + (!(a <= b) ? 1 : 0);
    boolean isUnordered = Double.isNaN(a) || Double.isNaN(b);
    Check.equal(isUnordered ? 0 : 1, holding);
    Check.equal(isUnordered ? 2 : 1, failing);
  }
}
