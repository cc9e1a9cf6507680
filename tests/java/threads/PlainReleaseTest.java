// modes: default
import support.Check;

/** Once a program has locked often, the first contention for each new object needs special care. */
public class PlainReleaseTest {
  static class Counter {
    int count;

    synchronized void add(boolean dawdles) {
      int seen = count;
      if (dawdles) {
        for (int i = 0; i < 400; i++) Thread.onSpinWait();
        Thread.yield();
      }
      count = seen + 1;
    }
  }

  static final Counter HELD = new Counter();
  static final int THREADS = 3;
  static final int ADDS = 20;

  public static void main(String[] args) throws Exception {
    Counter alone = new Counter();
    Thread warmer = new Thread(() -> {
      for (int i = 0; i < 8_000_000; i++) alone.add(i % 1_000_000 == 0);
    });
    // Holding another instance keeps the class from being reserved for that thread.
    synchronized (HELD) {
      warmer.start();
      warmer.join();
    }
    noContenderIsLeftAsleep();
  }

  static void noContenderIsLeftAsleep() throws InterruptedException {
    Counter[] counters = new Counter[500];
    for (int i = 0; i < counters.length; i++) counters[i] = new Counter();
    Thread[] threads = new Thread[THREADS];
    for (int t = 0; t < THREADS; t++) {
      threads[t] = new Thread(() -> {
        for (Counter counter : counters) {
          for (int i = 0; i < ADDS; i++) counter.add(i == 3);
        }
      });
      threads[t].start();
    }
    for (Thread thread : threads) thread.join();
    for (Counter counter : counters) Check.equal(THREADS * ADDS, counter.count);
  }
}
