// flags: -Xss256k
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.locks.ReentrantLock;
import support.Check;

public class StackOverflowTest {
  static final Object MONITOR = new Object();
  static int entered, left;

  public static void main(String[] args) throws Exception {
    finallyBlocksRunAndMonitorsAreReleased();
    handlerAtTheLimitCanLoadClasses();
    locksAreNeverLeftHalfTaken();
  }

  static void recurse() {
    synchronized (MONITOR) {
      entered++;
      try {
        recurse();
      } finally {
        left++;
      }
    }
  }

  static void finallyBlocksRunAndMonitorsAreReleased() {
    for (int round = 0; round < 5; round++) Check.thrown(StackOverflowError.class, StackOverflowTest::recurse);
    Check.equal(entered, left);
    Check.that(!Thread.holdsLock(MONITOR), "the monitor is released");
  }

  public static void reflect() throws Throwable {
    try {
      StackOverflowTest.class.getMethod("reflect").invoke(null);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    }
  }

  static void handlerAtTheLimitCanLoadClasses() {
    Check.thrown(StackOverflowError.class, StackOverflowTest::reflect);
  }

  static int taken;

  static void lockAtEveryDepth(ReentrantLock[] locks) {
    try {
      lockAtEveryDepth(locks);
    } catch (StackOverflowError expected) {
      // The locks below are taken with ever more stack to spare.
    }
    if (taken < locks.length) locks[taken++].lock();
  }

  static void locksAreNeverLeftHalfTaken() {
    ReentrantLock[] locks = new ReentrantLock[50];
    java.util.Arrays.setAll(locks, i -> new ReentrantLock());
    new ReentrantLock().lock();
    lockAtEveryDepth(locks);
    for (ReentrantLock lock : locks) Check.equal(lock.isLocked(), lock.isHeldByCurrentThread());
  }
}
