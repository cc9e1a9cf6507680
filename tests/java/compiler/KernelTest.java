// modes: default
import java.util.Arrays;
import java.util.Random;
import support.Check;
import support.Child;

/** Vectorised loops give what the interpreter gives. */
public class KernelTest {
  public static void main(String[] args) throws Exception {
    String expected = Child.java("-Xint", "KernelTest$Loops").expect(0).output();
    String log = Child.java("-Xbatch", "-XX:+VerifyIR", "-XX:LoopKernelThreshold=0", "-Xlog:jit+compilation",
        "KernelTest$Loops").expect(0, expected).output();
    Check.that(log.lines().filter(line -> line.matches(".*Loop kernel: \\d+ bytes")).count() >= 9, log);
    Child.java("-Xbatch", "-XX:LoopKernelThreshold=5000", "-Xlog:jit+compilation", "-XX:CompileOnly=*Loops::shift",
        "KernelTest$Loops").expect(0, expected, "Loop kernel");
  }

  static class Loops {
    static final double[] AWKWARD = {Double.NaN, -0.0, 1e300, -1e300, Double.NEGATIVE_INFINITY, 0.1, 3e9};

    /** `from` and `to` may be one array, and the last access may be out of bounds. */
    static void shift(int[] from, int[] to, int distance, int end) {
      for (int i = 3; i < end; i++) to[i + distance] = from[i] * 31 + (from[i] >>> i);
    }

    static long sums(byte[] bytes, char[] chars) {
      long total = 0;
      int largest = 0;
      for (int i = bytes.length - 1; i >= 0; i--) {
        total += bytes[i] * chars[i];
        largest = Math.max(largest, chars[i] / 7);
      }
      return total + largest;
    }

    static int conditional(int[] values, short[] marks) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        if (values[i] > 0) count += Integer.bitCount(values[i]);
        marks[i] = (short) (values[i] % 1000);
      }
      return count;
    }

    static void truncate(double[] from, int[] to) {
      for (int i = 0; i < from.length; i++) to[i] = (int) from[i] ^ (int) (float) -from[i] * 3;
    }

    static void blend(double[] values, float[] to, double weight) {
      for (int i = 1; i <= values.length - 2; i++) {
        to[i] = (float) (Math.sqrt(Math.abs(values[i - 1])) * weight - values[i + 1]);
      }
    }

    static int unordered(double[] values, double limit) {
      int count = 0;
      for (double value : values) count += value < limit ? 1 : value >= limit ? 100 : 10000;
      return count;
    }

    static double clamp(double[] values, double[] to, double least) {
      double largest = -0.0;
      for (int i = 0; i < values.length; i++) {
        to[i] = Math.max(least, Math.min(values[i], 9e5)) * Math.signum(values[i]) + Math.round(values[i]);
        largest = Math.max(largest, to[i]);
      }
      return largest;
    }

    /** The terms differ so much in size that any other order would give another sum. */
    static double sumInOrder(long[] values) {
      double sum = 0;
      for (long value : values) sum += 1 / Math.sqrt(Math.abs((double) (value >> (int) value)) + 0.1);
      return sum;
    }

    static void mix(long[] values, byte[] bytes) {
      for (int i = 0; i < values.length; i++) {
        values[i] = Long.rotateLeft(values[i] * 0x9e3779b97f4a7c15L, 17) ^ (values[i] >> bytes[i]);
      }
    }

    static final boolean IS_REPEATED = Boolean.getBoolean("repeat");

    /** Both inner loops are optimised away, and the outer ones become kernels. */
    static void withoutInnerLoops(int[] values, int turns) {
      for (int i = 0; i < values.length; i++) {
        int total = 0;
        for (int turn = 0; turn < turns; turn++) total += 2;
        values[i] += total;
      }
      for (int i = 0; i < values.length; i++) {
        do values[i] ^= 3; while (IS_REPEATED);
      }
    }

    static long round(Random random, boolean isAwkward) {
      int length = isAwkward ? random.nextInt(300) : 280;
      int[] ints = random.ints(length).toArray();
      int[] others = new int[length];
      long[] longs = random.longs(length).toArray();
      double[] doubles = random.doubles(length, -1e6, 1e6).toArray();
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      char[] chars = new char[length];
      for (int i = 0; i < length; i += 3) {
        chars[i] = (char) ints[i];
        doubles[i] = AWKWARD[i % AWKWARD.length];
      }
      short[] shorts = new short[length];
      float[] floats = new float[length];
      long hash = sums(bytes, chars) + conditional(ints, shorts) + unordered(doubles, 5);
      truncate(doubles, others);
      blend(doubles, floats, 0.3);
      mix(longs, bytes);
      withoutInnerLoops(ints, 40);
      hash += Double.hashCode(sumInOrder(longs));
      double[] clamped = new double[length];
      hash += Double.hashCode(clamp(doubles, clamped, 0)) + Arrays.hashCode(clamped);
      try {
        shift(ints, isAwkward ? ints : others, random.nextInt(7) - 3, length - 3 + (isAwkward ? length / 290 : 0));
      } catch (ArrayIndexOutOfBoundsException expected) {
        hash++;
      }
      return hash * 31 + Arrays.deepHashCode(new Object[] {ints, others, longs, shorts, floats});
    }

    public static void main(String[] args) {
      Random random = new Random(1);
      long hash = 0;
      for (int round = 0; round < 700; round++) hash = hash * 31 + round(random, round >= 500);
      System.out.println("hash " + hash);
    }
  }
}
