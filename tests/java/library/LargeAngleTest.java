// modes: default
import support.Check;

/** Math's result is within one ulp of the truth, as StrictMath's is, however large the angle. */
public class LargeAngleTest {
  public static void main(String[] args) {
    // The double that is nearest of all to a multiple of pi / 2, and others that it makes.
    for (int scale = 0; scale < 20; scale++) {
      double angle = Math.scalb(6381956970095103.0, 797 + scale);
      isClose(StrictMath.sin(angle), Math.sin(angle));
      isClose(StrictMath.cos(angle), Math.cos(angle));
      isClose(StrictMath.tan(angle), Math.tan(angle));
    }
  }

  static void isClose(double strict, double actual) {
    Check.that(Math.abs(strict - actual) <= 2 * Math.ulp(strict), strict + " against " + actual);
  }
}
