import support.Check;

/** The corners of JVMS 6.5. Operands come through parameters, so that javac folds nothing. */
public class InstructionsTest {
  public static void main(String[] args) {
    divisionWrapsAround(Integer.MIN_VALUE, Long.MIN_VALUE, -1);
    shiftsAreMasked(1, 33);
    conversionsSaturate(Double.NaN, 1e30, -1e30f);
    comparisonsWithNanAreFalse(Float.NaN, -0.0);
    switchesFindEveryCase();
    Check.equal("1 2 3.0 4.0 a 6 7 8.0 b 10", many(1, 2, 3, 4, "a", (byte) 6, 7, 8, 'b', (short) 10));
    arraysCheckTheirAccesses(new String[1], -1);
    wideIncrementIsSigned(0);
  }

  static void divisionWrapsAround(int least, long leastLong, int minusOne) {
    Check.equal(least, least / minusOne);
    Check.equal(0, least % minusOne);
    Check.equal(leastLong, leastLong / minusOne);
    Check.equal(-1.5, -5.5 % (minusOne * 2));
    Check.thrown(ArithmeticException.class, () -> Check.equal(0L, leastLong % (minusOne + 1)));
  }

  static void shiftsAreMasked(int one, int distance) {
    Check.equal(2, one << distance);
    Check.equal(1L << 33, (long) one << distance + 64);
    Check.equal(Integer.MAX_VALUE, -one >>> distance);
  }

  static void conversionsSaturate(double nan, double huge, float tiny) {
    Check.equal(0, (int) nan);
    Check.equal(Long.MAX_VALUE, (long) huge);
    Check.equal(Integer.MIN_VALUE, (int) tiny);
    Check.equal((byte) -1, (byte) huge);
  }

  static void comparisonsWithNanAreFalse(float nan, double minusZero) {
    Check.that(!(nan < 0) && !(nan >= 0) && nan != nan, "NaN is unordered");
    Check.that(minusZero == 0 && 1 / -minusZero > 0, "zeros are equal, and keep their signs");
  }

  static void switchesFindEveryCase() {
    int[] keys = {Integer.MIN_VALUE, -1000, -1, 0, 1, 2, 77, Integer.MAX_VALUE};
    StringBuilder found = new StringBuilder();
    for (int key : keys) {
      found.append(switch (key) { case -1 -> 'a'; case 0 -> 'b'; case 1 -> 'c'; default -> '.'; });
      found.append(switch (key) {
        case Integer.MIN_VALUE -> 'A'; case -1000 -> 'B'; case 77 -> 'C'; case Integer.MAX_VALUE -> 'D';
        default -> '.';
      });
    }
    Check.equal(".A.Ba.b.c....C.D", found.toString());
  }

  /** More slots than there are argument registers. */
  static String many(int a, long b, float c, double d, String e, byte f, long g, double h, char i, short j) {
    System.gc();
    return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g + " " + h + " " + i + " " + j;
  }

  static void arraysCheckTheirAccesses(Object[] strings, int minusOne) {
    Check.equal("Index -1 out of bounds for length 1",
        Check.thrown(ArrayIndexOutOfBoundsException.class, () -> strings[minusOne] = 1).getMessage());
    Check.equal("java.lang.Integer",
        Check.thrown(ArrayStoreException.class, () -> strings[0] = 1).getMessage());
    Check.thrown(NegativeArraySizeException.class, () -> strings[0] = new int[0][minusOne]);
    Check.equal(3, (new long[2][3][0])[1].length);
  }

  static void wideIncrementIsSigned(int value) {
    value -= 30000;
    Check.equal(-30000, value);
  }
}
