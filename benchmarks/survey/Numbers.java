import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Big numbers and Math. Sums of Math's functions are cut to a few decimals, since VMs may differ in
 * the last bit.
 */
public class Numbers {
  private final double[] reals = Data.doubles(1000);
  private final int[] numbers = Data.ints(1000, 1_000_000);
  private final BigInteger large = new BigInteger(8000, new Random(1));
  private final BigInteger modulus = new BigInteger(1024, new Random(2)).setBit(0).setBit(1023);

  public long bigAdd() {
    BigInteger sum = large;
    for (int i = 0; i < 50; i++) sum = sum.add(large).subtract(modulus);
    return sum.longValue();
  }

  public long bigMultiply() {
    return large.multiply(large.add(modulus)).multiply(modulus).longValue();
  }

  public long bigDivide() {
    return large.divide(modulus).longValue();
  }

  public long bigModPow() {
    return large.modPow(modulus.shiftRight(1), modulus).longValue();
  }

  public long bigToString() {
    return new BigInteger(large.toString()).longValue();
  }

  public long bigButSmall() {
    BigInteger value = BigInteger.ONE;
    BigInteger prime = BigInteger.ONE.shiftLeft(89).subtract(BigInteger.ONE);
    for (int i = 0; i < 200; i++) value = value.multiply(BigInteger.valueOf(numbers[i])).mod(prime);
    return value.longValue();
  }

  public long decimals() {
    BigDecimal total = BigDecimal.ZERO;
    for (int i = 0; i < 200; i++) {
      BigDecimal price = BigDecimal.valueOf(numbers[i], 2);
      BigDecimal share = price.divide(BigDecimal.valueOf(7), MathContext.DECIMAL64);
      total = total.add(share.setScale(2, RoundingMode.HALF_EVEN));
    }
    return total.longValue();
  }

  public long sineAndCosine() {
    double sum = 0;
    for (double x : reals) sum += Math.sin(x) + Math.cos(x);
    return (long) (sum * 1000);
  }

  public long expLogPow() {
    double sum = 0;
    for (double x : reals) sum += Math.exp(-x) + Math.log(x) + Math.pow(x, 0.3);
    return (long) (sum * 1000);
  }

  public long otherFunctions() {
    double sum = 0;
    for (double x : reals) sum += Math.atan2(x, 3) + Math.log10(x) + Math.tanh(x) + Math.cbrt(x);
    return (long) (sum * 1000);
  }

  public long roundAndClamp() {
    double sum = 0;
    for (double x : reals) {
      sum += Math.round(x) + Math.max(10, Math.min(x, 90)) + Math.signum(x - 50);
    }
    return (long) sum;
  }

  public long floatRemainder() {
    double sum = 0;
    for (double x : reals) sum += x % 2.5;
    return (long) sum;
  }

  public long exactArithmetic() {
    long sum = 0;
    for (int number : numbers) {
      sum = Math.addExact(sum, Math.multiplyExact((long) number, Math.floorMod(-number, 9999)));
    }
    return sum;
  }

  public long unsignedArithmetic() {
    long sum = 0;
    for (int number : numbers) {
      sum += Long.remainderUnsigned(-sum, number + 1) + Integer.compareUnsigned(number, 500_000);
    }
    return sum;
  }

  public long randomNumbers() {
    var old = new Random(1);
    var splittable = new SplittableRandom(1);
    long sum = 0;
    for (int i = 0; i < 1000; i++) sum += old.nextInt(100) + splittable.nextLong();
    return sum;
  }
}
