import java.util.Arrays;
import java.util.Objects;

/** Tangles call any of these, and the compiler inlines them into whatever surrounds the call. */
public class Helpers {
  static final byte[] BYTES = {0, 1, -1, 127, -128, 5, 6, 7};
  static final Object[] CONSTANTS = {null, "text", "\u20ac", 7, 1000, new Tangles.Cell[0], BYTES};

  record Pair(long number, Object other) {}

  public static Object box(int value) {
    return value;
  }

  public static Object box(double value) {
    return value;
  }

  public static int unbox(Object box) {
    return (Integer) box;
  }

  public static long unboxOr(Object box, long otherwise) {
    return box instanceof Number number ? number.longValue() : otherwise;
  }

  public static Object constant(int index) {
    return CONSTANTS[index];
  }

  public static int constantByte(int index) {
    return BYTES[index];
  }

  public static int constantByteOrZero(int index) {
    return index > -4 && index < 4 ? BYTES[index + 3] : 0;
  }

  public static int lastOrZero(int[] array, int index) {
    return array != null && index >= 0 && index < array.length ? array[array.length - 1] : 0;
  }

  public static int divideIfSmall(int dividend, int divisor) {
    return divisor >= 0 && divisor < 5 ? dividend / (divisor * 2 + 1) : divisor;
  }

  public static long remainderOrZero(long dividend, long divisor) {
    return divisor != 0 ? dividend % divisor : 0;
  }

  public static int numberOrZero(Object value) {
    return value instanceof Tangles.Cell cell && cell.next instanceof Integer next ? next : 0;
  }

  public static Object pair(long number, Object other) {
    return new Pair(number, other);
  }

  public static Object other(Object pair) {
    return ((Pair) pair).other;
  }

  public static Object asObject(int[] array) {
    return array;
  }

  public static int[] asArrayOr(Object value, int[] otherwise) {
    return value instanceof int[] array ? array : otherwise;
  }

  public static int haveOneClass(Object first, Object second) {
    return first.getClass() == second.getClass() ? 1 : 0;
  }

  public static int isInstance(Object example, Object value) {
    return example.getClass().isInstance(value) ? 1 : 0;
  }

  public static Object throughArray(Object value, int index) {
    Object[] values = index > 1 ? new Tangles.Cell[3] : new Object[2];
    values[index] = value;
    return values[1];
  }

  public static int charAt(Object text, int index) {
    return (text instanceof String string ? string : "tangles").charAt(index);
  }

  public static int checkIndex(int index, int length) {
    return Objects.checkIndex(index, length);
  }

  public static int[] cloned(int[] array) {
    return array.clone();
  }

  public static int[] copied(int[] array, int length) {
    return Arrays.copyOf(array, length % 12);
  }

  public static int[] copied(int[] from, int start, int[] to, int length) {
    System.arraycopy(from, start, to, 1, length);
    return to;
  }

  public static int[] filled(int[] array, int value) {
    Arrays.fill(array, value);
    return array;
  }

  public static int mismatch(int[] first, int[] second) {
    return Arrays.mismatch(first, second);
  }

  public static int sum(int[] array, int start, int end) {
    int sum = 0;
    for (int i = start; i < end; i++) sum += array[i];
    return sum;
  }

  public static int[] shifted(int[] from, int[] to, int distance) {
    for (int i = from.length - 1; i >= 0; i--) to[i + distance] = from[i];
    return to;
  }

  public static long find(int[] array, long start, int wanted) {
    long at = start;
    while (at < array.length && array[(int) at] != wanted) at += 2;
    return at;
  }

  public static int addLocked(Object cell, int value) {
    synchronized (cell) {
      return ((Tangles.Cell) cell).number += 100 / value;
    }
  }

  public static int elementOr(int[] array, int index, int otherwise) {
    try {
      return array[index];
    } catch (IndexOutOfBoundsException outside) {
      return otherwise;
    } finally {
      Tangles.shared++;
    }
  }
}
