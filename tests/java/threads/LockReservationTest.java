// modes: default int
import java.util.concurrent.CountDownLatch;
import support.Check;

/** A class whose instances one thread has locked often still has ordinary monitors for all. */
public class LockReservationTest {
  /** Enough for the VM to reserve the class. Each promise has a class of its own. */
  static final int OFTEN = 70_000;

  static class Counter {
    int count;

    synchronized void add() {
      count++;
    }

    Counter addOften() {
      for (int i = 0; i < OFTEN; i++) add();
      return this;
    }
  }

  public static void main(String[] args) throws Exception {
    aHeldLockKeepsOthersOut(new Counter() {}.addOften());
    waitingReleasesEveryEntry(new Counter() {}.addOften());
    aLockThatAnotherHoldsIsRespected(new Counter() {});
    threadsTakeOverFromOneAnother(new Counter() {});
  }

  static Thread start(Runnable body) {
    Thread thread = new Thread(body);
    thread.start();
    return thread;
  }

  static void awaitBlocked(Thread thread) {
    while (thread.getState() != Thread.State.BLOCKED) {
      Check.that(thread.isAlive(), "the thread got the lock");
      Thread.yield();
    }
  }

  static void aHeldLockKeepsOthersOut(Counter counter) throws InterruptedException {
    Thread other;
    synchronized (counter) {
      synchronized (counter) {
        Check.that(Thread.holdsLock(counter), "the lock is held");
        other = start(counter::add);
        awaitBlocked(other);
      }
      Check.equal(OFTEN, counter.count);
    }
    other.join();
    Check.equal(OFTEN + 1, counter.count);
    Check.thrown(IllegalMonitorStateException.class, counter::notify);
  }

  static void waitingReleasesEveryEntry(Counter counter) throws InterruptedException {
    synchronized (counter) {
      synchronized (counter) {
        counter.notify();
        counter.wait(1);
        start(() -> {
          synchronized (counter) {
            counter.count = 0;
            counter.notify();
          }
        });
        while (counter.count != 0) counter.wait();
      }
    }
  }

  static void aLockThatAnotherHoldsIsRespected(Counter held) throws Exception {
    Counter sibling = held.getClass().getDeclaredConstructor().newInstance();
    CountDownLatch isWarm = new CountDownLatch(1);
    Thread other;
    synchronized (held) {
      other = start(() -> {
        sibling.addOften();
        isWarm.countDown();
        held.add();
      });
      isWarm.await();
      awaitBlocked(other);
      Check.equal(0, held.count);
    }
    other.join();
  }

  static void threadsTakeOverFromOneAnother(Counter counter) throws InterruptedException {
    Thread[] threads = new Thread[4];
    counter.addOften();
    for (int t = 0; t < threads.length; t++) {
      threads[t] = start(() -> counter.addOften().addOften());
    }
    for (Thread thread : threads) thread.join();
    Check.equal(OFTEN * (1 + 2 * threads.length), counter.count);
  }
}
