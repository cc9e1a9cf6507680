// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// modes: default
import java.util.function.DoubleBinaryOperator;
import support.Check;

/** Optimised comparisons of floats and doubles agree with unoptimised ones, for NaN and -0 too. */
public class FloatingChoicesTest {
  static final double[] VALUES = {
    0.0, -0.0, 1, -3.5, 0.1, Float.MIN_VALUE, Double.MIN_VALUE, Float.MAX_VALUE, Double.NaN,
    Double.NEGATIVE_INFINITY
  };

  static final DoubleBinaryOperator[] OPERATORS = {
    (a, b) -> a < b ? a : b,
    (a, b) -> a < b ? b : a,
    (a, b) -> a <= b ? a : b,
    (a, b) -> !(a > b) ? b : a,
    (a, b) -> a == b ? -a : a + b,
    (a, b) -> a != a ? b : a,
    (a, b) -> a != b ? Math.sqrt(a) : b / 3,
    (a, b) -> lesser((float) a, (float) b),
    (a, b) -> blend((float) a, (float) b),
    (a, b) -> (float) a > 0.1 ? 1 : (float) b >= 1.0 ? 2 : 3,
    (a, b) -> (float) Math.sqrt((float) a) + (float) ((double) (float) a / (float) b),
    (a, b) -> a / 4 + (float) b / -0.5f,
  };

  static float lesser(float a, float b) {
    return b > a ? a : b;
  }

  static float blend(float a, float b) {
    return a >= b ? a - b : -b;
  }

  public static void main(String[] args) {
    for (DoubleBinaryOperator operator : OPERATORS) {
      long first = digest(operator);
      for (int round = 0; round < 20; round++) Check.equal(first, digest(operator));
    }
  }

  static long digest(DoubleBinaryOperator operator) {
    long digest = 0;
    for (double a : VALUES) {
      for (double b : VALUES) {
        long bits = Double.doubleToLongBits(operator.applyAsDouble(a, b));
        digest = Long.rotateLeft(digest, 7) * 31 + bits;
      }
    }
    return digest;
  }
}
