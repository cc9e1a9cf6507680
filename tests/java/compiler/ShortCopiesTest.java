// flags: -Xbatch -XX:CompileThresholdScaling=0.05
import java.util.Random;
import jdk.internal.misc.Unsafe;
import support.Check;

/** Copies that compiled code makes in line move just their elements, even where they overlap. */
public class ShortCopiesTest {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();
  static final int BASE = Unsafe.ARRAY_BYTE_BASE_OFFSET;
  static final int LENGTH = 48;
  static final Random RANDOM = new Random(1);
  static final long OUTSIDE = UNSAFE.allocateMemory(LENGTH);

  interface Copy<T> {
    void run(T array, int from, int to);
  }

  public static void main(String[] args) {
    for (int i = 0; i < 600; i++) {
      movesBytes(0, (array, from, to) -> System.arraycopy(array, from, array, to, 0));
      movesBytes(1, (array, from, to) -> System.arraycopy(array, from, array, to, 1));
      movesBytes(3, (array, from, to) -> System.arraycopy(array, from, array, to, 3));
      movesBytes(7, (array, from, to) -> System.arraycopy(array, from, array, to, 7));
      movesBytes(29, (array, from, to) -> System.arraycopy(array, from, array, to, 29));
      int count = i % 36;
      movesBytes(count, (array, from, to) -> UNSAFE.copyMemory(array, BASE + from, array, BASE + to, count));
      movesBytes(count, (array, from, to) -> {
        UNSAFE.copyMemory(array, BASE + from, null, OUTSIDE, count);
        UNSAFE.copyMemory(null, OUTSIDE, array, BASE + to, count);
      });
      Check.equal(i, elementAfterCopy(new int[] {i, i + 1, i + 2}, new int[4], 1));
      copiesOfBooleansSeeEachStore(new boolean[1], new boolean[1], i % 2 == 0);
      Check.equal(Suit.HEARTS, secondSuitAfterOverwriting());
      Check.equal(new double[] {i, i, -i}, shifted(new double[] {i, -i, 0}));
    }
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> elementAfterCopy(new int[3], new int[4], 2));
  }

  static void copiesOfBooleansSeeEachStore(boolean[] from, boolean[] to, boolean flag) {
    boolean[] original = {flag, true, flag};
    boolean[] early = original.clone();
    original[0] = !flag;
    Check.that(early[0] == flag && original.clone()[0] != flag, "each clone has its own time's");
    to[0] = !flag;
    from[0] = flag;
    System.arraycopy(from, 0, to, 0, 1);
    Check.equal(flag, to[0]);
  }

  enum Suit { CLUBS, HEARTS, SPADES }

  static Suit secondSuitAfterOverwriting() {
    Suit.values()[1] = null;
    return Suit.values()[1];
  }

  static void movesBytes(int count, Copy<byte[]> copy) {
    byte[] actual = new byte[LENGTH];
    RANDOM.nextBytes(actual);
    byte[] expected = actual.clone();
    int from = RANDOM.nextInt(LENGTH - count + 1);
    int to = RANDOM.nextInt(LENGTH - count + 1);
    for (int i = 0; i < count; i++) expected[to + i] = actual[from + i];
    copy.run(actual, from, to);
    Check.equal(expected, actual);
  }

  /** The element is read before the copy too, and that value must not be used again. */
  static int elementAfterCopy(int[] from, int[] to, int at) {
    int before = to[1];
    System.arraycopy(from, 0, to, at, 3);
    return to[1] - before;
  }

  static double[] shifted(double[] values) {
    System.arraycopy(values, 0, values, 1, 2);
    return values;
  }
}
