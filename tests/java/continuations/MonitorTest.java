// releases: 25
// flags: -ea -esa -XX:+VerifyContinuations -Djdk.virtualThreadScheduler.maxPoolSize=1
// flags: -XX:+StressContinuations -XX:+UseG1GC -Djdk.virtualThreadScheduler.parallelism=4
import jdk.internal.vm.Continuation;
import support.Check;

/** With one carrier, each of these would hang if a monitor pinned. */
public class MonitorTest {
  static final Object LOCK = new Object();
  static long counter;
  static int turn;

  public static void main(String[] args) throws Exception {
    locksMoveWithTheThread();
    contendedEntryUnmountsAndExcludes();
    waitersTakeTurns();
    aTimedWaitEnds();
    interruptionEndsAWaitWithTheLockHeld();
    aPinnedContenderIsNotStarvedByAnUnmountedOne();
  }

  static synchronized void nest(int depth) {
    synchronized (LOCK) {
      if (depth > 0) nest(depth - 1);
      Thread.yield();
      Check.that(Thread.holdsLock(LOCK), "it still has the lock");
    }
  }

  static void locksMoveWithTheThread() throws Exception {
    Tasks.inParallel(
        10,
        index -> {
          Check.that(!Thread.holdsLock(LOCK), "another thread's lock is not the carrier's");
          nest(30);
          Check.that(!Thread.holdsLock(LOCK), "it has released the lock");
        });
  }

  /** Much is live across the entry, in registers once this is optimised. */
  static double increment(int round, long a, double b, String c) {
    long product = a * round;
    double quotient = b / (round + 1);
    int[] box = {round};
    synchronized (LOCK) {
      long seen = counter;
      if (round % 16 == 0) Thread.yield();
      counter = seen + 1;
    }
    return product + quotient + box[0] + c.length();
  }

  static void contendedEntryUnmountsAndExcludes() throws Exception {
    int rounds = 4000;
    Tasks.IndexedAction incrementer =
        index -> {
          for (int i = 0; i < rounds; i++) {
            Check.equal((long) index * i + 0.5 / (i + 1) + i + 3, increment(i, index, 0.5, "abc"));
          }
        };
    Tasks.Task platform = Tasks.start(Thread.ofPlatform(), () -> incrementer.run(9));
    Tasks.inParallel(8, incrementer);
    platform.finish();
    Check.equal(9 * rounds, counter);
  }

  static void waitersTakeTurns() throws Exception {
    int count = 20;
    Tasks.inParallel(
        count,
        index -> {
          for (int round = 0; round < 20; round++) {
            synchronized (LOCK) {
              synchronized (LOCK) {
                while (turn % count != index) LOCK.wait();
              }
              turn++;
              LOCK.notifyAll();
            }
          }
        });
    Check.equal(20 * count, turn);
  }

  static void aTimedWaitEnds() throws Exception {
    Tasks.inParallel(
        50,
        index -> {
          synchronized (LOCK) {
            LOCK.wait(1 + index % 3);
            if (index % 2 == 0) LOCK.notify();
          }
        });
  }

  static void interruptionEndsAWaitWithTheLockHeld() throws Exception {
    Tasks.Task waiter =
        Tasks.start(
            () -> {
              synchronized (LOCK) {
                Throwable thrown = Check.thrown(InterruptedException.class, LOCK::wait);
                Check.equal("wait0", thrown.getStackTrace()[0].getMethodName());
                Check.that(Thread.holdsLock(LOCK) && !Thread.interrupted(), "as JLS 17.2.1 says");
              }
            });
    Check.equal("wait0", waiter.awaitState(Thread.State.WAITING).getStackTrace()[0].getMethodName());
    synchronized (LOCK) {
      waiter.thread().interrupt();
      waiter.awaitState(Thread.State.BLOCKED);
    }
    waiter.finish();
  }

  static void enterAndExit() {
    synchronized (LOCK) {
      counter++;
    }
  }

  static void aPinnedContenderIsNotStarvedByAnUnmountedOne() throws Exception {
    Tasks.Task unmounted;
    Tasks.Task pinned;
    synchronized (LOCK) {
      unmounted = Tasks.start(MonitorTest::enterAndExit);
      unmounted.awaitState(Thread.State.BLOCKED);
      pinned =
          Tasks.start(
              () -> {
                Continuation.pin();
                enterAndExit();
                Continuation.unpin();
              });
      pinned.awaitState(Thread.State.BLOCKED);
    }
    pinned.finish();
    unmounted.finish();
  }
}
