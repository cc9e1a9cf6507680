// releases: 21 25
// flags: --enable-preview -Xbatch
// flags: --enable-preview -Xbatch -XX:LoopKernelThreshold=0
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import support.Check;

/** Checks that were moved out of a loop must still stop it at the right access. */
public class SegmentLoopsTest {
  static final int COUNT = 100;

  interface Loop {
    void run(MemorySegment segment, long start, long end, long offset);
  }

  static int stores;

  static void byIndex(MemorySegment segment, long start, long end, long offset) {
    for (int i = (int) start, last = (int) end; i < last; i++, stores++) {
      segment.set(JAVA_INT, offset + 4L * i, 1);
    }
  }

  static void byLong(MemorySegment segment, long start, long end, long offset) {
    for (long i = start; i < end; i++, stores++) segment.set(JAVA_INT, offset + 4 * i, 1);
  }

  static void byOffset(MemorySegment segment, long start, long end, long offset) {
    for (long at = 4 * start; at <= 4 * end - 4; at += 4, stores++) {
      segment.set(JAVA_INT, offset + at, 1);
    }
  }

  static void backwards(MemorySegment segment, long start, long end, long offset) {
    for (long i = -start; i > -end; i--, stores++) segment.set(JAVA_INT, offset - 4 * i, 1);
  }

  static long sum(MemorySegment segment, long start) {
    long sum = 0;
    for (long at = start; at < 4 * COUNT - 3; at += 4) sum += segment.get(JAVA_INT, at);
    return sum;
  }

  /** Every other address is not aligned, and those are skipped but for `odd`. */
  static void byHalves(MemorySegment segment, long odd) {
    for (long at = 0; at < COUNT; at += 2) {
      if ((at & 2) == 0 | at == odd) segment.set(JAVA_INT, at, 1);
    }
  }

  static void sumsAreCheckedForThreadAndAlignment(MemorySegment segment) throws InterruptedException {
    for (int round = 0; round < 2000; round++) Check.equal(COUNT - round % 9L, sum(segment, round % 9 * 4));
    Throwable[] thrown = {null};
    Thread.ofVirtual().start(() -> thrown[0] = Check.thrown(WrongThreadException.class, () -> sum(segment, 0))).join();
    Check.that(thrown[0] != null, "another thread is refused");
    Check.thrown(IllegalArgumentException.class, () -> sum(segment, 2));
    for (int round = 0; round < 2000; round++) byHalves(segment, 0);
    Check.thrown(IllegalArgumentException.class, () -> byHalves(segment, 6));
  }

  public static void main(String[] args) throws InterruptedException {
    MemorySegment segment = Arena.ofConfined().allocate(4 * COUNT, 4);
    Loop[] loops = {SegmentLoopsTest::byIndex, SegmentLoopsTest::byLong,
        SegmentLoopsTest::byOffset, SegmentLoopsTest::backwards};
    for (int i = 0; i < loops.length; i++) {
      for (int round = 0; round < 2000; round++) loops[i].run(segment, 0, COUNT, 0);
      // The first failure ends the speculation, so each loop starts with a different one.
      for (int failure = i; failure < i + 4; failure++) stopsAtTheRightAccess(loops[i], segment, failure % 4);
    }
    stores = 0;
    byLong(segment, 1L << 40, (1L << 40) + COUNT, -4L << 40);
    Check.equal(COUNT, stores);
    sumsAreCheckedForThreadAndAlignment(segment);
  }

  static void stopsAtTheRightAccess(Loop loop, MemorySegment segment, int failure) {
    stores = 0;
    switch (failure) {
      case 0 -> Check.thrown(IndexOutOfBoundsException.class, () -> loop.run(segment, 0, COUNT + 1, 0));
      case 1 -> Check.thrown(IndexOutOfBoundsException.class, () -> loop.run(segment, 0, (1L << 32) + 101, 0));
      case 2 -> Check.thrown(IndexOutOfBoundsException.class, () -> loop.run(segment, 0, 10, -4));
      default -> Check.thrown(IllegalArgumentException.class, () -> loop.run(segment, 0, 10, 2));
    }
    Check.equal(failure < 2 ? COUNT : 0, stores);
  }
}
