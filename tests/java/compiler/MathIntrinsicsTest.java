// flags: -Xbatch -XX:CompileThresholdScaling=0.05
// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:UseAVX=0
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import support.Check;

/** Compiled code gives what Math specifies, on the numbers where a shortcut would go wrong. */
public class MathIntrinsicsTest {
  static final double[] REALS = {
    Double.NaN, 0, Double.MIN_VALUE, Float.MIN_VALUE, Math.nextDown(0.5), Math.nextDown(0.5f), 0.5,
    Math.nextUp(0.5), 1, 2.5, 7, 0x1p23 + 1, 0x1p31, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p63,
    Double.MAX_VALUE, Double.POSITIVE_INFINITY
  };
  static final long[] INTEGERS = {
    0, 1, -1, 8, -8, 9999, -9999, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE
  };

  public static void main(String[] args) {
    Random random = new Random(1);
    for (int i = 0; i < 4000; i++) {
      double real = anyReal(random);
      extremesOrderZerosAndKeepNaN(real, anyReal(random));
      extremesOrderZerosAndKeepNaN((float) real, (float) anyReal(random));
      signKeepsZerosAndNaN(real, (float) real);
      remaindersAreExact(real, anyReal(random));
      double divisor = random.nextGaussian();
      remaindersAreExact(divisor * (random.nextLong() >> random.nextInt(64)), divisor);
      if (i % 4 == 0) halvesRoundUp(real, (float) real);
      long integer = i % 2 == 0 ? random.nextLong() : INTEGERS[random.nextInt(INTEGERS.length)];
      // Other divisors than positive ones come only once the code is compiled.
      quotientsRoundDown(integer, i < 3000 ? 1 + random.nextInt(20) : random.nextInt(20) * 2 - 19);
      productsByConstantsWrap(integer, (int) integer);
      testsOfRemaindersHeedTheSign(integer, (int) integer, 2, 8);
      narrowStoresKeepTheLowBits((int) integer);
      divisionsAreUnsigned(integer, random.nextLong() >> random.nextInt(64) | 1);
      Check.equal((short) (i * 97 << 8 | i * 97 >> 8 & 0xff), Short.reverseBytes((short) (i * 97)));
      Check.equal((char) (i * 97 << 8 | i * 97 >> 8 & 0xff), Character.reverseBytes((char) (i * 97)));
    }
    Check.thrown(ArithmeticException.class, () -> quotientsRoundDown(1, 0));
    Check.thrown(ArithmeticException.class, () -> divisionsAreUnsigned(1, 0));
  }

  static void testsOfRemaindersHeedTheSign(long wide, int narrow, int two, int eight) {
    Check.equal(remainder(narrow, two) == 0, narrow % 2 == 0);
    Check.equal(remainder(narrow, two) == 1, narrow % 2 == 1);
    Check.equal(remainder(narrow, two) != -1, narrow % 2 != -1);
    Check.equal(remainder(wide, eight) != 7, wide % 8 != 7);
    Check.equal(false, wide % 8 == 8);
    Check.equal(wide - remainder(wide, two), wide / 2 * 2);
    Check.equal((int) (narrow - remainder(narrow, two)), narrow / 2 * 2);
    if (wide % 8 == 0) Check.equal(wide, wide / 8 * 8);
  }

  static long remainder(long dividend, int divisor) {
    return BigDecimal.valueOf(dividend).remainder(BigDecimal.valueOf(divisor)).longValue();
  }

  static final byte[] BYTES = new byte[2];
  static final short[] SHORTS = new short[2];

  static void narrowStoresKeepTheLowBits(int bits) {
    BYTES[0] = (byte) (char) bits;
    BYTES[1] = (byte) (bits & 0x17f);
    SHORTS[0] = (byte) bits;
    SHORTS[1] = (short) (bits & 0xff);
    Check.equal(new byte[] {(byte) (bits << 24 >> 24), (byte) (bits << 25 >>> 25)}, BYTES.clone());
    Check.equal(new short[] {(short) (bits << 24 >> 24), (short) (bits << 24 >>> 24)}, SHORTS.clone());
  }

  static double exactRemainder(double dividend, double divisor) {
    if (!Double.isFinite(dividend) || divisor == 0 || divisor != divisor) return Double.NaN;
    if (Math.abs(dividend) < Math.abs(divisor)) return dividend;
    double rest = Math.abs(dividend);
    // Each subtraction is of a number at least half as large, and so is exact.
    for (int scale = 2100; scale >= 0 && rest > 0; scale--) {
      scale = Math.min(scale, Math.getExponent(rest) - Math.getExponent(divisor) + 53);
      double part = Math.scalb(Math.abs(divisor), Math.max(scale, 0));
      if (rest >= part) rest -= part;
    }
    return Math.copySign(rest, dividend);
  }

  static void remaindersAreExact(double dividend, double divisor) {
    Check.equal(exactRemainder(dividend, divisor), dividend % divisor);
    float left = (float) dividend;
    float right = (float) divisor;
    Check.equal((float) exactRemainder(left, right), left % right);
  }

  static void divisionsAreUnsigned(long dividend, long divisor) {
    long quotient = Long.divideUnsigned(dividend, divisor);
    long remainder = Long.remainderUnsigned(dividend, divisor);
    Check.equal(dividend, quotient * divisor + remainder);
    Check.that(Long.compareUnsigned(remainder, divisor) < 0, "the remainder is below the divisor");
    Check.that(Long.compareUnsigned(quotient, dividend) <= 0, "the quotient has not wrapped");
  }

  static double anyReal(Random random) {
    double real = REALS[random.nextInt(REALS.length)];
    return random.nextBoolean() ? real : -real;
  }

  static void isExtreme(int side, double left, double right, double actual) {
    double expected = Double.compare(left, right) * side > 0 ? left : right;
    if (left != left || right != right) expected = Double.NaN;
    if (Double.compare(expected, actual) != 0) throw new AssertionError(left + ", " + right + ": " + actual);
  }

  static void extremesOrderZerosAndKeepNaN(double left, double right) {
    isExtreme(-1, left, right, Math.min(left, right));
    isExtreme(1, left, right, Math.max(left, right));
    isExtreme(1, left, left, Math.max(left, left));
    isExtreme(-1, left, 2.5, Math.min(left, 2.5));
    isExtreme(1, -1, right, Math.max(-1, right));
    isExtreme(1, 0, right, Math.max(0, right));
    isExtreme(-1, left, Double.NaN, Math.min(left, Double.NaN));
  }

  static void extremesOrderZerosAndKeepNaN(float left, float right) {
    isExtreme(-1, left, right, Math.min(left, right));
    isExtreme(1, left, right, Math.max(left, right));
    isExtreme(1, left, -7, Math.max(left, -7f));
    isExtreme(-1, -0f, right, Math.min(-0f, right));
  }

  static void signKeepsZerosAndNaN(double wide, float narrow) {
    Check.equal(0, Double.compare(wide > 0 ? 1 : wide < 0 ? -1 : wide, Math.signum(wide)));
    Check.equal(0, Float.compare(narrow > 0 ? 1 : narrow < 0 ? -1 : narrow, Math.signum(narrow)));
  }

  static double nearestInteger(double real) {
    if (!(Math.abs(real) < 0x1p53)) return real;
    if (Math.abs(real) < 0.25) return 0;
    return new BigDecimal(real).add(new BigDecimal(0.5)).setScale(0, RoundingMode.FLOOR).longValue();
  }

  static void halvesRoundUp(double wide, float narrow) {
    Check.equal((long) nearestInteger(wide), Math.round(wide));
    Check.equal((int) nearestInteger(narrow), Math.round(narrow));
  }

  static void isDivision(long dividend, long divisor, long quotient, long remainder) {
    boolean isBetween = dividend % divisor != 0 && dividend < 0 != divisor < 0;
    Check.equal(dividend / divisor - (isBetween ? 1 : 0), quotient);
    Check.equal(dividend % divisor + (isBetween ? divisor : 0), remainder);
  }

  static void quotientsRoundDown(long wide, int divisor) {
    int narrow = (int) wide >> 1;
    isDivision(wide, divisor, Math.floorDiv(wide, divisor), Math.floorMod(wide, divisor));
    isDivision(narrow, divisor, Math.floorDiv(narrow, divisor), Math.floorMod(narrow, divisor));
    isDivision(wide, 1L << 40, Math.floorDiv(wide, 1L << 40), Math.floorMod(wide, 1L << 40));
    isDivision(wide, 1000, Math.floorDiv(wide, 1000), Math.floorMod(wide, 1000));
    isDivision(narrow, 8, Math.floorDiv(narrow, 8), Math.floorMod(narrow, 8));
    isDivision(narrow, -8, Math.floorDiv(narrow, -8), Math.floorMod(narrow, -8));
  }

  static int[] factors = {7, 31, 33, Integer.MAX_VALUE};

  static void productsByConstantsWrap(long wide, int narrow) {
    Check.equal(narrow * factors[0], narrow * 7);
    Check.equal(wide * factors[1], wide * 31);
    Check.equal(narrow * factors[2], narrow * 33);
    Check.equal(narrow * factors[3], narrow * Integer.MAX_VALUE);
    Check.equal(wide * factors[3], wide * Integer.MAX_VALUE);
    Check.equal((long) narrow * (int) ~wide, Math.multiplyExact((long) narrow, (int) ~wide));
  }
}
