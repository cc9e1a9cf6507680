// releases: 21 25
// flags: --enable-preview
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import support.Check;

/** The segments are large enough that freeing one unmaps it, so a late access would crash. */
public class SharedArenaTest {
  static final long SIZE = 40 << 20;
  static final int TOUCHED = 2000;

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < 4; round++) closingStopsALoopThatIsUnderWay(round % 2 == 0);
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
