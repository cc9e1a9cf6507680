// releases: 17 21 25
import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.Random;
import support.Check;

public class NumberRoutinesTest {
  static final Random RANDOM = new Random(1);

  public static void main(String[] args) {
    for (int bits = 33; bits < 9000; bits += 31 + bits / 3) {
      BigInteger allOnes = ONE.shiftLeft(bits).subtract(ONE);
      BigInteger random = new BigInteger(bits, RANDOM);
      arithmeticIsConsistent(allOnes, allOnes.shiftRight(bits / 3));
      arithmeticIsConsistent(random, new BigInteger(bits / 2 + 40, RANDOM));
      modularPowersMatchPlainOnes(random, allOnes);
      modularPowersMatchPlainOnes(allOnes, random.setBit(0));
    }
    for (int bits = 448; bits <= 4224; bits += 64) {
      BigInteger allOnes = ONE.shiftLeft(bits).subtract(ONE);
      modularPowersMatchPlainOnes(allOnes.subtract(ONE), allOnes);
      modularPowersMatchPlainOnes(allOnes, new BigInteger(bits, RANDOM).setBit(0));
    }
    functionsAreWithinOneUlpOfStrictMath();
    powersFollowJavaWhereCDiffers();
    arcSinesAndCosinesAreExactlyTheHostVms();
    logarithmsAndTangentsAreExactlyTheHostVms();
    Check.equal(0x1p-104, Math.fma(1 + 0x1p-52, 1 + 0x1p-52, -(1 + 0x1p-51)));
    Check.equal(7f, Math.fma(2f, 3f, 1f));
  }

  static void arithmeticIsConsistent(BigInteger left, BigInteger right) {
    BigInteger sum = BigInteger.ZERO;
    for (int bit = 0; bit < right.bitLength(); bit += 16) {
      BigInteger digit = BigInteger.valueOf(right.shiftRight(bit).intValue() & 0xffff);
      sum = sum.add(left.multiply(digit).shiftLeft(bit));
    }
    Check.equal(sum, left.multiply(right));
    Check.equal(left.multiply(left.add(ONE)).subtract(left), left.pow(2));
    Check.equal(left, sum.add(right).subtract(ONE).divide(right));
  }

  static void modularPowersMatchPlainOnes(BigInteger base, BigInteger modulus) {
    Check.equal(base.pow(11).mod(modulus), base.modPow(BigInteger.valueOf(11), modulus));
  }

  static void functionsAreWithinOneUlpOfStrictMath() {
    for (int i = 0; i < 500; i++) {
      double x = RANDOM.nextDouble() * 50;
      isClose(StrictMath.sin(x), Math.sin(x));
      isClose(StrictMath.cos(x), Math.cos(x));
      isClose(StrictMath.tan(x), Math.tan(x));
      isClose(StrictMath.exp(x), Math.exp(x));
      isClose(StrictMath.log(x), Math.log(x));
      isClose(StrictMath.pow(x, 0.3 * x), Math.pow(x, 0.3 * x));
    }
  }

  static void arcSinesAndCosinesAreExactlyTheHostVms() {
    Random random = new Random(2);
    double[] edges = {0, 1, 0.5, 0x1.f3333p-1, 0x1p-27, 0x1p-57, Double.MIN_VALUE, 2, Double.NaN};
    long hash = 0;
    for (int i = 0; i < 2000; i++) {
      double magnitude = i < edges.length ? edges[i] : random.nextDouble();
      for (double x : new double[] {magnitude, -magnitude, Math.nextDown(magnitude)}) {
        hash = 31 * hash + Double.doubleToLongBits(StrictMath.asin(x));
        hash = 31 * hash + Double.doubleToLongBits(StrictMath.acos(x));
      }
    }
    Check.equal(9034547444327836852L, hash);
  }

  static void logarithmsAndTangentsAreExactlyTheHostVms() {
    Random random = new Random(3);
    double[] edges = {
      0, 1, 22, 7 / 16.0, 11 / 16.0, 19 / 16.0, 39 / 16.0, 0x1p-55, 0x1p-54, 0x1p61, 0x1.00001p0,
      0x1.ffffep0, 0x1.6147ap0, 0x1.6b852p0, 0x1.6a09cp0, 0x1.0a2b2p0, 0x1.62e43p-2, 0x1.3687ap5,
      0x1.62e42fefa39efp9, Double.MIN_NORMAL, Double.POSITIVE_INFINITY, Double.NaN
    };
    long hash = 0;
    for (int i = 0; i < 3000; i++) {
      double size = i < edges.length ? edges[i] : Math.scalb(random.nextDouble(), i % 16 - 5);
      double y = edges[i % edges.length];
      for (double x : new double[] {size, -size, Math.nextDown(size), Math.nextUp(size)}) {
        double[] results = {
          StrictMath.atan(x), StrictMath.atan2(x, y), StrictMath.atan2(-y, x), StrictMath.log(x),
          StrictMath.log10(x), StrictMath.expm1(x), StrictMath.tanh(x)
        };
        for (double result : results) hash = Long.rotateLeft(hash, 7) + Double.hashCode(result);
      }
    }
    Check.equal(7720336603683410536L, hash);
  }

  static void isClose(double expected, double actual) {
    Check.that(Math.abs(expected - actual) <= Math.ulp(expected), "within one ulp");
  }

  static void powersFollowJavaWhereCDiffers() {
    for (int i = 1; i < 1000; i++) Check.equal(Math.sqrt(1.0 / i), Math.pow(1.0 / i, 0.5));
    double signallingNaN = Double.longBitsToDouble(0x7ff0000000000001L);
    Check.equal(1.0, Math.pow(signallingNaN, 0));
    double[] edges = {0, -0.0, 1, -1, 2, -3, 0.5, 1 / 0.0, -1 / 0.0, Double.NaN, signallingNaN};
    for (double base : edges) {
      for (double exponent : edges) {
        if (exponent == 0.5 || exponent == -3) continue; // Their results are not exact.
        Check.equal(StrictMath.pow(base, exponent), Math.pow(base, exponent));
      }
    }
  }
}
