import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/** Byte buffers, in the heap and outside it. */
public class Buffers {
  private static final int SIZE = 8192;

  private final ByteBuffer heap = ByteBuffer.wrap(Data.bytes(SIZE));
  private final ByteBuffer direct = ByteBuffer.allocateDirect(SIZE).put(Data.bytes(SIZE));
  private final ByteBuffer scratch = ByteBuffer.allocateDirect(SIZE);
  private final byte[] chunk = new byte[32];
  private final int[] ints = new int[SIZE / 4];
  private final char[] text = Data.text(SIZE).toCharArray();

  private static long readRecords(ByteBuffer buffer) {
    long sum = 0;
    for (buffer.clear(); buffer.remaining() >= 15; ) {
      sum += buffer.get() + buffer.getShort() + buffer.getInt() + buffer.getLong();
    }
    return sum;
  }

  public long heapRecords() {
    return readRecords(heap);
  }

  public long directRecords() {
    return readRecords(direct);
  }

  public long directIndexed() {
    scratch.clear().order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < SIZE; i += 4) scratch.putInt(i, i);
    long sum = 0;
    for (int i = 0; i < SIZE; i += 4) sum += scratch.getInt(i);
    return sum;
  }

  public long smallCopies() {
    scratch.clear();
    for (direct.clear(); direct.hasRemaining(); scratch.put(chunk)) direct.get(chunk);
    return Data.sample(chunk);
  }

  public long swappedCopy() {
    direct.clear().asIntBuffer().get(ints);
    return ints[7];
  }

  public long slices() {
    long sum = 0;
    for (int i = 0; i < 1000; i++) sum += heap.clear().slice(i, 16).getInt();
    return sum;
  }

  public long charsets() {
    ByteBuffer encoded = StandardCharsets.UTF_8.encode(CharBuffer.wrap(text));
    return StandardCharsets.UTF_8.decode(encoded).get(100);
  }

  public long allocateDirect() {
    return ByteBuffer.allocateDirect(256).capacity();
  }
}
