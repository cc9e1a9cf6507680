// flags: -Xbatch -XX:CompileThresholdScaling=0.01
// modes: default comp
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongSupplier;
import support.Check;

/** Compiled code sorts numbers by radix. The sort of their boxes, which compares, says what is right. */
public class SortingTest {
  static final Random RANDOM = new Random(1);
  static final double[] ODD_REALS = {
    Double.NaN, 0.0, -0.0, Double.MIN_VALUE, -Double.MIN_VALUE, 1 / 0.0, -1 / 0.0
  };
  static final LongSupplier[] SOURCES = {
    RANDOM::nextLong,
    () -> RANDOM.nextInt(3) - 1,
    () -> RANDOM.nextLong() >> RANDOM.nextInt(64),
    () -> RANDOM.nextBoolean() ? Long.MIN_VALUE + RANDOM.nextInt(99) : Long.MAX_VALUE,
  };

  public static void main(String[] args) {
    for (int round = 0; round < 200; round++) {
      long[] numbers = draw(SOURCES[round % SOURCES.length], 4 + RANDOM.nextInt(400));
      integersAreSortedWithinTheRange(numbers, 1, numbers.length - 2);
      realsAreSortedWithZerosBySignAndNaNLast(numbers);
    }
    aLongArrayIsSplitFirst(RANDOM.ints(300_000).toArray());
  }

  static long[] draw(LongSupplier source, int count) {
    long[] numbers = new long[count];
    Arrays.setAll(numbers, i -> source.getAsLong());
    return numbers;
  }

  static void integersAreSortedWithinTheRange(long[] numbers, int from, int to) {
    long[] longs = numbers.clone();
    int[] ints = Arrays.stream(numbers).mapToInt(number -> (int) number).toArray();
    Object[] boxedLongs = Arrays.stream(longs).boxed().toArray();
    Object[] boxedInts = Arrays.stream(ints).boxed().toArray();
    Arrays.sort(longs, from, to);
    Arrays.sort(ints, from, to);
    Arrays.sort(boxedLongs, from, to);
    Arrays.sort(boxedInts, from, to);
    Check.that(Arrays.equals(boxedLongs, Arrays.stream(longs).boxed().toArray()), "longs");
    Check.that(Arrays.equals(boxedInts, Arrays.stream(ints).boxed().toArray()), "ints");
  }

  static void realsAreSortedWithZerosBySignAndNaNLast(long[] numbers) {
    double[] doubles = new double[numbers.length];
    float[] floats = new float[numbers.length];
    Double[] expected = new Double[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      expected[i] = doubles[i] = i % 9 == 0 ? ODD_REALS[RANDOM.nextInt(ODD_REALS.length)] : numbers[i] / 7.0;
      floats[i] = (float) doubles[i];
    }
    Arrays.sort(doubles);
    Arrays.sort(floats);
    Arrays.sort(expected);
    for (int i = 0; i < numbers.length; i++) {
      Check.that(expected[i].equals(doubles[i]), "doubles");
      Check.that(Float.compare(expected[i].floatValue(), floats[i]) == 0, "floats");
    }
  }

  static void aLongArrayIsSplitFirst(int[] numbers) {
    int[] inParallel = numbers.clone();
    long sum = Arrays.stream(numbers).asLongStream().sum();
    Arrays.sort(numbers);
    Arrays.parallelSort(inParallel);
    for (int i = 1; i < numbers.length; i++) Check.that(numbers[i - 1] <= numbers[i], "order");
    Check.equal(sum, Arrays.stream(numbers).asLongStream().sum());
    Check.equal(numbers, inParallel);
  }
}
