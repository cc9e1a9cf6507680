import java.lang.reflect.Array;
import support.Check;

/** java.lang.reflect.Array. */
public class ArrayTest {
  public static void main(String[] args) {
    elementsWidenButNeverNarrow();
    badArgumentsAreRefused();
    newArraysHaveAtMost255Dimensions();
  }

  static void elementsWidenButNeverNarrow() {
    Check.equal(-2, Array.getLong(new byte[] {-2}, 0));
    Check.equal(65535.0, Array.getFloat(new char[] {'\uffff'}, 0));
    Check.equal((Object) true, Array.get(new boolean[] {false, true}, 1));
    double[] doubles = new double[2];
    Array.setShort(doubles, 0, (short) -7);
    Array.set(doubles, 1, 1.5f);
    Check.equal(new double[] {-7, 1.5}, doubles);
    Check.thrown(IllegalArgumentException.class, () -> Array.getFloat(doubles, 0));
    Check.thrown(IllegalArgumentException.class, () -> Array.setByte(new char[1], 0, (byte) 1));
    Check.thrown(IllegalArgumentException.class, () -> Array.getShort(new char[1], 0));
    Check.thrown(IllegalArgumentException.class, () -> Array.getInt(new boolean[1], 0));
  }

  static void badArgumentsAreRefused() {
    Check.thrown(NullPointerException.class, () -> Array.getLength(null));
    Check.thrown(IllegalArgumentException.class, () -> Array.getLength("text"));
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> Array.get(new int[1], 1));
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> Array.setInt(new int[1], -1, 0));
    Check.thrown(IllegalArgumentException.class, () -> Array.set(new String[1], 0, 1));
    Check.thrown(IllegalArgumentException.class, () -> Array.set(new int[1], 0, null));
    Check.thrown(IllegalArgumentException.class, () -> Array.getInt(new Integer[] {1}, 0));
  }

  static void newArraysHaveAtMost255Dimensions() {
    Check.equal(new int[2][3][], Array.newInstance(int[].class, 2, 3));
    Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
    Check.thrown(IllegalArgumentException.class, () -> Array.newInstance(deepest, 1));
    Check.thrown(IllegalArgumentException.class, () -> Array.newInstance(int.class));
    Check.thrown(IllegalArgumentException.class, () -> Array.newInstance(void.class, 1));
    Check.thrown(NegativeArraySizeException.class, () -> Array.newInstance(int.class, 0, -1));
  }
}
