package jcstress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** What JLS 17.4 and 17.5 promise, and a compiler or a lock could break. */
public class MemoryModel {
  @JCStressTest @State
  @Outcome(id = "0, 0", expect = FORBIDDEN) @Outcome(expect = ACCEPTABLE)
  public static class VolatileStoreComesBeforeLoad {
    volatile int x, y;

    @Actor public void first(II_Result r) { x = 1; r.r1 = y; }
    @Actor public void second(II_Result r) { y = 1; r.r2 = x; }
  }

  @JCStressTest @State
  @Outcome(id = "0, 0", expect = FORBIDDEN) @Outcome(expect = ACCEPTABLE)
  public static class FullFenceOrdersStoreAndLoad {
    int x, y;

    @Actor public void first(II_Result r) { x = 1; VarHandle.fullFence(); r.r1 = y; }
    @Actor public void second(II_Result r) { y = 1; VarHandle.fullFence(); r.r2 = x; }
  }

  @JCStressTest @State
  @Outcome(id = "0, 0", expect = FORBIDDEN) @Outcome(expect = ACCEPTABLE)
  public static class VolatileElementStoreComesBeforeLoad {
    final AtomicIntegerArray flags = new AtomicIntegerArray(2);

    @Actor public void first(II_Result r) { flags.set(0, 1); r.r1 = flags.get(1); }
    @Actor public void second(II_Result r) { flags.set(1, 1); r.r2 = flags.get(0); }
  }

  @JCStressTest @State
  @Outcome(id = "1, 0", expect = FORBIDDEN) @Outcome(expect = ACCEPTABLE)
  public static class VolatileLoadEndsEarlierLoads {
    int data, early;
    volatile int flag;

    @Actor public void writer() { data = 1; flag = 1; }
    @Actor public void reader(II_Result r) { early = data; r.r1 = flag; r.r2 = data; }
  }

  @JCStressTest @State
  @Outcome(id = "1, 0", expect = FORBIDDEN) @Outcome(expect = ACCEPTABLE)
  public static class AcquireSeesWhatCameBeforeRelease {
    final AtomicInteger flag = new AtomicInteger();
    int data, early;

    @Actor public void writer() { data = 1; flag.setRelease(1); }
    @Actor public void reader(II_Result r) { early = data; r.r1 = flag.getAcquire(); r.r2 = data; }
  }

  @JCStressTest @State
  @Outcome(id = "1, 0", expect = FORBIDDEN) @Outcome(expect = ACCEPTABLE)
  public static class OpaqueLoadsAreCoherent {
    final AtomicInteger x = new AtomicInteger();

    @Actor public void writer() { x.setOpaque(1); }
    @Actor public void reader(II_Result r) { r.r1 = x.getOpaque(); r.r2 = x.getOpaque(); }
  }

  @JCStressTest @State
  @Outcome(id = {"-1", "6"}, expect = ACCEPTABLE) @Outcome(expect = FORBIDDEN)
  public static class FinalFieldsAreSeenThroughARace {
    record Triple(int a, int b, int[] c) {}

    int one = 1;
    Triple shared;

    @Actor public void writer() { shared = new Triple(one, one + 1, new int[] {one + 2}); }

    @Actor public void reader(I_Result r) {
      Triple seen = shared;
      r.r1 = seen == null ? -1 : seen.a + seen.b + seen.c[0];
    }
  }

  @JCStressTest @State
  @Outcome(id = {"0, 1", "1, 0"}, expect = ACCEPTABLE) @Outcome(expect = FORBIDDEN)
  public static class MonitorsExclude {
    int count;

    @Actor public synchronized void first(II_Result r) { r.r1 = count++; }
    @Actor public synchronized void second(II_Result r) { r.r2 = count++; }
  }

  @JCStressTest @State
  @Outcome(id = {"0, 1", "1, 0"}, expect = ACCEPTABLE) @Outcome(expect = FORBIDDEN)
  public static class OneExchangeWins {
    final AtomicInteger x = new AtomicInteger();

    @Actor public void first(II_Result r) { r.r1 = x.compareAndExchange(0, 1); }
    @Actor public void second(II_Result r) { r.r2 = x.compareAndExchange(0, 1); }
  }

  @JCStressTest @State
  @Outcome(id = "0", expect = ACCEPTABLE) @Outcome(expect = FORBIDDEN)
  public static class IdentityHashSurvivesLocking {
    int first, second;

    @Actor public synchronized void locker() { first = System.identityHashCode(this); }
    @Actor public void hasher() { second = System.identityHashCode(this); }
    @Arbiter public void compare(I_Result r) { r.r1 = first - second; }
  }

  /** Both actors trade young objects through one old array, so that their write barriers race. */
  @JCStressTest @State
  @Outcome(id = "0, 0", expect = ACCEPTABLE) @Outcome(expect = FORBIDDEN)
  public static class TradedObjectsSurviveCollections {
    static final AtomicReferenceArray<int[]> SHELF = new AtomicReferenceArray<>(1 << 15);
    static final AtomicInteger NEXT = new AtomicInteger();

    static int trade() {
      int slot = NEXT.getAndIncrement() & (SHELF.length() - 1);
      int[] taken = SHELF.getAndSet(slot, new int[] {slot, ~slot});
      return taken == null ? 0 : (taken[0] ^ slot) | (taken[1] ^ ~slot);
    }

    @Actor public void first(II_Result r) { r.r1 = trade(); }
    @Actor public void second(II_Result r) { r.r2 = trade(); }
  }
}
