import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import jdk.internal.misc.Unsafe;
import support.Check;

public class MemoryTest {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();

  boolean flag;
  byte small;
  char letter;
  long large;
  double real;
  Object reference;

  public static void main(String[] args) throws Exception {
    fieldsAreReadAndWrittenByOffset();
    atomicUpdatesAreNotLost();
    storedReferencesSurviveCollections();
    nativeMemoryIsFilledCopiedAndSwapped();
    truncatedMappingThrowsInternalError();
    comparingOrSummingTruncatedMappingThrowsInternalError();
  }

  static long offset(String field) {
    return UNSAFE.objectFieldOffset(MemoryTest.class, field);
  }

  static void fieldsAreReadAndWrittenByOffset() {
    MemoryTest object = new MemoryTest();
    UNSAFE.putBoolean(object, offset("flag"), true);
    UNSAFE.putByteVolatile(object, offset("small"), (byte) -2);
    UNSAFE.putDouble(object, offset("real"), -0.0);
    object.letter = '\uffff';
    Check.that(object.flag, "the flag is set");
    Check.equal(-2, UNSAFE.getByte(object, offset("small")));
    Check.equal(0xffff, UNSAFE.getCharVolatile(object, offset("letter")));
    Check.equal(-0.0, object.real);
    Check.equal(0, UNSAFE.compareAndExchangeLong(object, offset("large"), 1, 2));
    Check.that(
        UNSAFE.compareAndSetReference(object, offset("reference"), null, "new"), "it is set");
    Check.equal("new", UNSAFE.compareAndExchangeReference(object, offset("reference"), null, "x"));
  }

  static void atomicUpdatesAreNotLost() throws InterruptedException {
    MemoryTest counter = new MemoryTest();
    long large = offset("large");
    long letter = offset("letter");
    Runnable count =
        () -> {
          for (int i = 0; i < 20_000; i++) {
            UNSAFE.getAndAddLong(counter, large, 1L << 32);
            UNSAFE.getAndAddChar(counter, letter, (char) 1);
          }
        };
    Thread other = new Thread(count);
    other.start();
    count.run();
    other.join();
    Check.equal(40_000L << 32, counter.large);
    Check.equal(40_000, counter.letter);
  }

  static volatile Object garbage;

  static void storedReferencesSurviveCollections() {
    Object[] old = new Object[1000];
    System.gc();
    for (int i = 0; i < old.length; i++) {
      long offset = Unsafe.ARRAY_OBJECT_BASE_OFFSET + (long) i * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
      switch (i % 3) {
        case 0 -> UNSAFE.putReference(old, offset, new int[] {i});
        case 1 -> UNSAFE.putReferenceVolatile(old, offset, new int[] {i});
        default -> UNSAFE.compareAndSetReference(old, offset, null, new int[] {i});
      }
      garbage = new byte[100_000];
    }
    for (int i = 0; i < old.length; i++) Check.equal(new int[] {i}, old[i]);
  }

  static void nativeMemoryIsFilledCopiedAndSwapped() {
    long address = UNSAFE.allocateMemory(4);
    UNSAFE.setMemory(address, 4, (byte) 2);
    Check.that(UNSAFE.getBoolean(null, address), "any byte but zero is true");
    address = UNSAFE.reallocateMemory(address, 9);
    UNSAFE.putIntUnaligned(null, address + 4, 0x06050403);
    UNSAFE.copyMemory(address, address + 1, 8);
    byte[] bytes = new byte[8];
    UNSAFE.copySwapMemory(null, address + 1, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8, 4);
    Check.equal(new byte[] {2, 2, 2, 2, 6, 5, 4, 3}, bytes);
    UNSAFE.freeMemory(address);
    Check.thrown(OutOfMemoryError.class, () -> UNSAFE.allocateMemory(1L << 60));
  }

  static volatile long sink;

  /** The error may come a little after the access, so each one is followed by a pause. */
  static void expectFault(Runnable access) {
    Check.thrown(
        InternalError.class,
        () -> {
          access.run();
          Thread.sleep(1);
        });
  }

  static FileChannel create(String name) throws Exception {
    return FileChannel.open(
        Path.of(name),
        StandardOpenOption.CREATE,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE);
  }

  static void truncatedMappingThrowsInternalError() throws Exception {
    try (FileChannel file = create("mapped")) {
      MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
      Runnable read = () -> sink = buffer.getLong(4096);
      Runnable copy = () -> buffer.get(4096, new byte[100]);
      Runnable readByte = () -> sink = buffer.get(4096);
      for (int i = 0; i < 50_000; i++) {
        read.run();
        readByte.run();
        copy.run();
      }
      file.truncate(0);
      expectFault(readByte);
      Check.equal(0L, sink); // Compiled code would use any other number as an index, unchecked.
      expectFault(read);
      expectFault(copy);
      expectFault(() -> buffer.putInt(4096, 1));
      expectFault(() -> buffer.get(0, new byte[8192]));
    }
  }

  static void comparingOrSummingTruncatedMappingThrowsInternalError() throws Exception {
    try (FileChannel file = create("halved")) {
      ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
      ByteBuffer zeros = ByteBuffer.allocate(8192);
      Runnable[] readers = {
        () -> sink = buffer.mismatch(zeros),
        () -> sink = zeros.compareTo(buffer),
        () -> new CRC32().update(buffer.duplicate()),
        () -> new CRC32C().update(buffer.duplicate()),
        () -> new Adler32().update(buffer.duplicate()),
      };
      for (Runnable reader : readers) {
        for (int i = 0; i < 10_000; i++) reader.run();
      }
      file.truncate(4096);
      for (Runnable reader : readers) expectFault(reader);
    }
  }
}
