import java.util.Arrays;
import java.util.Random;

/**
 * Usage: Tangles FIRST COUNT. Each seed becomes one method, which is called with tame arguments until
 * it is optimised and then with wild ones. One line per seed has a hash of all that it did.
 */
public class Tangles extends ClassLoader {
  static final int TAME_CALLS = 300;
  static final int WILD_CALLS = 60;
  static final int[] INTS = {0, 1, -1, 2, 7, 31, 32, 255, Integer.MIN_VALUE, Integer.MAX_VALUE};
  static final long[] LONGS = {0, 1, -1, 63, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
  static final double[] DOUBLES = {0, -0.0, 1, -1, 0.5, 1e30, Double.NaN, Double.NEGATIVE_INFINITY};

  /** What a tangle implements. */
  public interface Tangle {
    long run(int i, int j, long l, double d, Object o, int[] a);
  }

  /** An object for tangles to make, pass round and lock. */
  public static class Cell {
    public int number;
    public Object next;
  }

  public static int shared;
  static long trace;

  /** Compiled code must call this, and so finds its effects in order. */
  public static int opaque(int value) {
    trace = trace * 31 + value;
    return value;
  }

  public static int describe(Object value) {
    if (value instanceof Cell cell) return cell.number * 2 + (cell.next == null ? 0 : 1);
    if (value instanceof int[] array) return Arrays.hashCode(array);
    if (value instanceof Number) return value.hashCode();
    if (value instanceof Helpers.Pair pair) return Long.hashCode(pair.number());
    return value == null ? -1 : value.getClass().getName().length();
  }

  static int[] numbers(Random random, int length) {
    return random.ints(length, 0, 8).toArray();
  }

  static long callTamely(Tangle tangle, Random random, int[] array) {
    return tangle.run(1 + random.nextInt(3), random.nextInt(8), random.nextInt(100),
        random.nextInt(3), new Cell(), array);
  }

  static long callWildly(Tangle tangle, Random random, int[] array) {
    Object[] objects = {null, new Cell(), array, "text"};
    return tangle.run(INTS[random.nextInt(INTS.length)], INTS[random.nextInt(INTS.length)],
        LONGS[random.nextInt(LONGS.length)], DOUBLES[random.nextInt(DOUBLES.length)],
        objects[random.nextInt(objects.length)], random.nextInt(8) == 0 ? null : array);
  }

  static long hashOfCalls(Tangle tangle, Random random) {
    trace = shared = 0;
    for (int call = 0; call < TAME_CALLS + WILD_CALLS; call++) {
      boolean isTame = call < TAME_CALLS;
      int[] array = numbers(random, isTame ? 8 : random.nextInt(10));
      try {
        opaque(Long.hashCode(
            isTame ? callTamely(tangle, random, array) : callWildly(tangle, random, array)));
      } catch (RuntimeException thrown) {
        opaque(describe(thrown));
      }
      opaque(describe(array) + shared);
    }
    return trace;
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    int first = Integer.parseInt(args[0]);
    for (int seed = first; seed < first + Integer.parseInt(args[1]); seed++) {
      Random random = new Random(seed * 0x9e3779b97f4a7c15L);
      byte[] file = Flow.classFile("Tangled" + seed, new Habits(random.nextLong()));
      Class<?> tangle = new Tangles().defineClass(null, file, 0, file.length);
      long hash = hashOfCalls((Tangle) tangle.getConstructor().newInstance(), random);
      System.out.println(seed + ": " + hash);
    }
  }
}
