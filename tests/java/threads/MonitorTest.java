import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import support.Check;

public class MonitorTest {
  interface Body {
    void run(int index) throws Exception;
  }

  static int counter;

  public static void main(String[] args) throws Exception {
    contendedIncrementsAreNotLostWhileObjectsMove();
    noNotificationIsLost();
    waitReleasesEveryEntry();
    Check.thrown(IllegalMonitorStateException.class, () -> new Object().notify());
  }

  static void inParallel(int count, Body body) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      threads.add(new Thread(() -> {
        try {
          body.run(index);
        } catch (Exception unexpected) {
          unexpected.printStackTrace();
          System.exit(1);
        }
      }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
  }

  static void contendedIncrementsAreNotLostWhileObjectsMove() throws Exception {
    Object outer = new Object(), inner = new Object();
    inParallel(6, index -> {
      for (int i = 0; i < 5000; i++) {
        synchronized (outer) {
          synchronized (inner) {
            synchronized (outer) {
              int seen = counter;
              if (i % 500 == 0) Thread.yield();
              if (i == 2500) System.gc();
              counter = seen + 1;
            }
          }
        }
      }
    });
    Check.equal(30000, counter);
  }

  static void noNotificationIsLost() throws Exception {
    ArrayDeque<Integer> queue = new ArrayDeque<>();
    counter = 0;
    inParallel(6, index -> {
      for (int i = 0; i < 500; i++) {
        synchronized (queue) {
          while (queue.size() == (index % 2 == 0 ? 2 : 0)) queue.wait(index == 1 ? 1 : 0);
          if (index % 2 == 0) queue.add(i); else counter += queue.remove();
          queue.notifyAll();
        }
      }
    });
    Check.equal(3 * 499 * 500 / 2, counter);
  }

  static void waitReleasesEveryEntry() throws Exception {
    Object lock = new Object();
    Thread notifier = new Thread(() -> {
      synchronized (lock) {
        counter = -1;
        lock.notify();
      }
    });
    synchronized (lock) {
      synchronized (lock) {
        notifier.start();
        while (counter != -1) lock.wait();
      }
      Check.that(Thread.holdsLock(lock), "the outer entry is back");
    }
    Check.that(!Thread.holdsLock(lock), "all entries are gone");
  }
}
