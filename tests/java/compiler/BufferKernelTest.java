// modes: default
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.util.Random;
import support.Check;
import support.Child;

/** Vectorised loops over buffers and wide strings give what the interpreter gives. */
public class BufferKernelTest {
  public static void main(String[] args) throws Exception {
    String expected = Child.java("-Xint", "BufferKernelTest$Loops").expect(0).output();
    String log = vectorised("BufferKernelTest$Loops").expect(0, expected).output();
    Check.that(log.lines().filter(line -> line.matches(".*Loop kernel: \\d+ bytes")).count() >= 5, log);
    vectorised("BufferKernelTest$Truncation").expect(0, "Loop kernel");
  }

  static Child vectorised(String program) throws Exception {
    return Child.java("-Xbatch", "-XX:+VerifyIR", "-XX:LoopKernelThreshold=0", "-Xlog:jit+compilation", program);
  }

  static class Loops {
    static final int SIZE = 150_000;

    static long sumOfInts(ByteBuffer direct, int end) {
      long sum = 0;
      for (int i = 0; i < end; i += 4) sum += direct.getInt(i);
      return sum;
    }

    static void number(ByteBuffer heap, int count) {
      for (int i = 0; i < count; i++) heap.putShort(2 * i + 1, (short) (i * 7));
    }

    /** The two may overlap, and the last access may be out of bounds. */
    static void mask(ByteBuffer from, ByteBuffer to) {
      for (int i = 0; i < from.limit(); i++) to.put(i, (byte) (from.get(i) + 5));
    }

    static void scale(FloatBuffer floats, int count) {
      for (int i = count - 1; i >= 0; i--) floats.put(i, floats.get(i) * 0.5f + i);
    }

    static int countVowels(String wide) {
      int count = 0;
      for (int i = 0; i < wide.length(); i++) count += wide.charAt(i) == 'a' ? 1 : 0;
      return count;
    }

    public static void main(String[] args) {
      Random random = new Random(1);
      byte[] bytes = new byte[SIZE + 200];
      random.nextBytes(bytes);
      ByteBuffer heap = ByteBuffer.wrap(bytes);
      ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(0, bytes);
      FloatBuffer floats = ByteBuffer.allocateDirect(4 * SIZE).order(ByteOrder.nativeOrder()).asFloatBuffer();
      long hash = 0;
      for (int round = 0; round < 600; round++) {
        // One round takes several calls of each kernel.
        int length = round == 590 ? SIZE : round < 500 ? 400 : random.nextInt(400);
        hash = hash * 31 + sumOfInts(direct.slice(round % 7, length + 4), length);
        number(heap, length / 2);
        scale(floats, length);
        hash += countVowels("a\u03bbb".repeat(length / 3 + 1));
        try {
          int room = round < 595 ? length : length / 2;
          mask(direct.slice(random.nextInt(100), length), direct.slice(random.nextInt(100), room));
        } catch (IndexOutOfBoundsException expected) {
          hash++;
        }
      }
      System.out.println("hash " + hash + " " + heap.hashCode() + " " + direct.hashCode() + " " + floats.hashCode());
    }
  }

  static class Truncation {
    public static void main(String[] args) throws IOException {
      try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
        ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8192);
        for (int i = 0; i < 1000; i++) Check.equal(0L, Loops.sumOfInts(buffer, 8192));
        file.setLength(4096);
        Check.thrown(InternalError.class, () -> Loops.sumOfInts(buffer, 8192));
        Check.equal(0L, Loops.sumOfInts(buffer, 4096));
      }
    }
  }
}
