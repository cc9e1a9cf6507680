// modes: default
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import support.Check;

/** Sines and cosines of everyday angles are almost always the nearest double to the truth. */
public class SineTest {
  static final MathContext PRECISION = new MathContext(60);
  static final BigDecimal PI =
      new BigDecimal("3.14159265358979323846264338327950288419716939937510582097494459");
  static final BigDecimal HALF_PI = PI.divide(BigDecimal.valueOf(2));

  public static void main(String[] args) {
    Random random = new Random(1);
    for (int i = 0; i < 100; i++) {
      isNearlyExact(Math.scalb(1 + random.nextDouble(), i % 22 - 3) * (i % 3 == 0 ? -1 : 1));
      // Here nearly all of the angle cancels.
      isNearlyExact(HALF_PI.multiply(BigDecimal.valueOf(1 + i * i * 61)).doubleValue());
    }
    Check.equal(0, Double.compare(-0.0, Math.sin(-0.0)));
    Check.that(Double.isNaN(Math.cos(Double.POSITIVE_INFINITY)), "no cosine of infinity");
  }

  static void isNearlyExact(double angle) {
    isSineOf(new BigDecimal(angle), Math.sin(angle));
    isSineOf(new BigDecimal(angle).add(HALF_PI), Math.cos(angle));
  }

  static void isSineOf(BigDecimal angle, double actual) {
    BigDecimal term = angle.remainder(PI.add(PI));
    BigDecimal square = term.multiply(term, PRECISION);
    BigDecimal error = term.subtract(new BigDecimal(actual));
    for (int n = 3; n < 80; n += 2) {
      term = term.multiply(square).divide(BigDecimal.valueOf(n * (1 - n)), PRECISION);
      error = error.add(term);
    }
    // The C library's, which a processor without FMA gets, are good to 0.55.
    Check.that(error.abs().doubleValue() < 0.56 * Math.ulp(actual), "the sine of " + angle);
  }
}
