// releases: 17 21 25
import java.util.Arrays;
import support.Check;

public class ArrayRoutinesTest {
  public static void main(String[] args) {
    for (int length = 0; length < 700; length += length < 70 ? 1 : 211) {
      overlappingCopiesMoveEachByte(length, 3, 1);
      overlappingCopiesMoveEachByte(length, 1, 3);
      overlappingCopiesMoveEachReference(length, 2, 1);
      overlappingCopiesMoveEachReference(length, 0, 3);
      checkedCopyStopsAtTheFirstStranger(length);
      mismatchFindsEachPosition(length);
      fillStaysWithinItsRange(length);
    }
    badArgumentsStillThrowHoweverOftenTheyCome();
  }

  static void overlappingCopiesMoveEachByte(int length, int from, int to) {
    byte[] bytes = new byte[length + 4];
    for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) i;
    System.arraycopy(bytes, from, bytes, to, length);
    for (int i = 0; i < bytes.length; i++) {
      Check.that(bytes[i] == (byte) (i >= to && i < to + length ? i - to + from : i), "byte " + i);
    }
  }

  static void overlappingCopiesMoveEachReference(int length, int from, int to) {
    Integer[] boxes = new Integer[length + 4];
    for (int i = 0; i < boxes.length; i++) boxes[i] = i;
    System.arraycopy(boxes, from, boxes, to, length);
    for (int i = 0; i < boxes.length; i++) {
      Check.equal(i >= to && i < to + length ? i - to + from : i, (int) boxes[i]);
    }
  }

  static void checkedCopyStopsAtTheFirstStranger(int length) {
    Object[] from = new Object[length + 2];
    for (int i = 0; i < from.length; i++) {
      from[i] = i % 5 == 0 ? null : i % 3 == 0 ? (Object) 1L : (Object) 1;
    }
    from[length] = "stranger";
    Number[] to = new Number[from.length];
    Check.thrown(ArrayStoreException.class, () -> System.arraycopy(from, 0, to, 0, to.length));
    for (int i = 0; i < to.length; i++) Check.same(i < length ? from[i] : null, to[i]);
  }

  static void mismatchFindsEachPosition(int length) {
    Check.equal(-1, Arrays.mismatch(new short[length], new short[length]));
    Check.that(Arrays.equals(new char[length], new char[length]), "equal chars");
    for (int at = 0; at < length; at++) {
      byte[] bytes = new byte[length];
      long[] longs = new long[length];
      bytes[at] = 1;
      longs[at] = Long.MIN_VALUE;
      Check.equal(at, Arrays.mismatch(bytes, new byte[length]));
      Check.equal(at, Arrays.mismatch(longs, new long[length]));
      Check.that(!Arrays.equals(bytes, new byte[length]), "unequal bytes");
      Check.that(!Arrays.equals(longs, new long[length]), "unequal longs");
    }
  }

  static void fillStaysWithinItsRange(int length) {
    double[] doubles = new double[length + 2];
    long[] longs = new long[length + 2];
    byte[] bytes = new byte[length + 2];
    char[] chars = new char[length + 2];
    Arrays.fill(bytes, 1, length + 1, (byte) 7);
    Arrays.fill(chars, 1, length + 1, '\u0102');
    Arrays.fill(longs, -1L);
    Arrays.fill(longs, 1, length + 1, 1L << 40);
    Arrays.fill(doubles, 1, length + 1, 2.5);
    for (int i = 0; i < length + 2; i++) {
      boolean isInside = i >= 1 && i <= length;
      Check.that(bytes[i] == (isInside ? 7 : 0), "byte " + i);
      Check.that(chars[i] == (isInside ? 0x102 : 0), "char " + i);
      Check.equal(isInside ? 2.5 : 0, doubles[i]);
      Check.equal(isInside ? 1L << 40 : -1L, longs[i]);
    }
  }

  static void badArgumentsStillThrowHoweverOftenTheyCome() {
    Check.thrown(IllegalArgumentException.class, () -> Arrays.fill(new float[2], 2, 1, 0));
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> Arrays.fill(new long[2], 0, 3, 0));
    for (int i = 0; i < 25_000; i++) {
      Check.thrown(NullPointerException.class, () -> Arrays.fill((int[]) null, 0));
    }
  }
}
