// releases: 21 25
// flags: --enable-preview
// flags: --enable-preview -Xbatch
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import support.Check;

/** The segments are large enough that freeing one unmaps it, so a late access would crash. */
public class SharedArenaTest {
  static final long SIZE = 40 << 20;
  static final int TOUCHED = 2000;
  static final Arena CONSTANT_ARENA = Arena.ofShared();
  static final MemorySegment CONSTANT = mapFile();

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < 4; round++) closingStopsALoopThatIsUnderWay(round % 2 == 0);
    closingWaitsForAnAccessToAConstantSegment();
  }

  static MemorySegment mapFile() {
    try (var file = FileChannel.open(Files.write(Path.of("mapped"), new byte[1 << 20]), READ)) {
      return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), CONSTANT_ARENA);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Calls native code between its check and its accesses. */
  static void loadConstant() {
    CONSTANT.load();
  }

  static void closingWaitsForAnAccessToAConstantSegment() throws Exception {
    CountDownLatch isWarm = new CountDownLatch(20_000);
    Runnable loads = () -> {
      while (true) {
        loadConstant();
        isWarm.countDown();
      }
    };
    FutureTask<?>[] accesses = new FutureTask<?>[3];
    for (int i = 0; i < accesses.length; i++) {
      accesses[i] = new FutureTask<>(() -> Check.thrown(IllegalStateException.class, loads::run));
      new Thread(accesses[i]).start();
    }
    isWarm.await();
    CONSTANT_ARENA.close();
    for (FutureTask<?> access : accesses) access.get();
  }

  static void closingStopsALoopThatIsUnderWay(boolean writes) throws Exception {
    Arena arena = Arena.ofShared();
    MemorySegment segment = arena.allocate(SIZE, 8);
    CountDownLatch isWarm = new CountDownLatch(30);
    FutureTask<Throwable> accesses = new FutureTask<>(() ->
        Check.thrown(IllegalStateException.class, () -> {
          while (isWarm.getCount() > 0) {
            access(segment, writes, 1);
            isWarm.countDown();
          }
          access(segment, writes, Long.MAX_VALUE);
        }));
    new Thread(accesses).start();
    isWarm.await();
    Thread.sleep(100);
    arena.close();
    Check.equal("Already closed", accesses.get().getMessage());
  }

  static int access(MemorySegment segment, boolean writes, long passes) {
    int sum = 0;
    for (long pass = 0; pass < passes; pass++) {
      for (int i = 0; i < TOUCHED; i++) {
        if (writes) segment.setAtIndex(JAVA_INT, i, i);
        sum += segment.getAtIndex(JAVA_INT, i);
      }
    }
    return sum;
  }
}
