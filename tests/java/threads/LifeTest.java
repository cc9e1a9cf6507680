import java.util.concurrent.locks.LockSupport;
import support.Check;

@SuppressWarnings({"deprecation", "removal"})
public class LifeTest {
  static volatile long progress;
  static volatile Throwable ending;

  interface Action {
    void run() throws Exception;
  }

  public static void main(String[] args) throws Exception {
    interruptEndsEveryKindOfWait();
    permitIsKeptForTheNextPark();
    runningThreadCanBeSuspendedAndStopped();
    threadStoppedBeforeItsStartNeverRuns();
    stopInterruptsAndOnlySleepAndWaitClearThat();
  }

  static Thread start(Action action, Thread.State awaited) {
    ending = null;
    Thread thread = new Thread(() -> {
      try {
        action.run();
      } catch (Throwable thrown) {
        ending = thrown;
      }
    });
    thread.start();
    while (thread.getState() != awaited) Thread.yield();
    return thread;
  }

  static void interruptEndsEveryKindOfWait() throws Exception {
    Thread main = Thread.currentThread();
    for (Action action : new Action[] {() -> Thread.sleep(Long.MAX_VALUE), () -> main.join(Long.MAX_VALUE)}) {
      Thread thread = start(action, Thread.State.TIMED_WAITING);
      thread.interrupt();
      thread.join();
      Check.that(ending instanceof InterruptedException && !thread.isInterrupted(), "it was interrupted");
      Check.equal(Thread.State.TERMINATED, thread.getState());
    }
    Thread parked = start(LockSupport::park, Thread.State.WAITING);
    parked.interrupt();
    parked.join();
    Check.that(parked.isInterrupted(), "park leaves the flag set");
  }

  static void permitIsKeptForTheNextPark() throws Exception {
    LockSupport.unpark(Thread.currentThread());
    Thread.sleep(1);
    LockSupport.park();
    LockSupport.parkUntil(1);
  }

  static void runningThreadCanBeSuspendedAndStopped() throws Exception {
    Thread spinner = start(() -> { while (true) progress++; }, Thread.State.RUNNABLE);
    while (progress < 100_000) Thread.yield();
    spinner.suspend();
    long seen = progress;
    Thread.sleep(5);
    Check.that(progress - seen <= 1000, "it stands still from its next poll");
    spinner.resume();
    while (progress <= seen + 1000) Thread.yield();
    spinner.stop();
    spinner.join();
    Check.that(ending instanceof ThreadDeath, "it was stopped");
  }

  static void threadStoppedBeforeItsStartNeverRuns() throws Exception {
    boolean[] ran = {false};
    Thread thread = new Thread(() -> ran[0] = true);
    thread.stop();
    thread.start();
    thread.join();
    Check.that(!ran[0], "it ends at once");
  }

  static void stopInterruptsAndOnlySleepAndWaitClearThat() throws Exception {
    Object lock = new Object();
    Check.equal(true, isInterruptedByStop(() -> { while (true) LockSupport.park(); }, Thread.State.WAITING));
    Check.equal(true, isInterruptedByStop(LifeTest::parkUninterruptibly, Thread.State.WAITING));
    Check.equal(false, isInterruptedByStop(() -> Thread.sleep(Long.MAX_VALUE), Thread.State.TIMED_WAITING));
    Check.equal(false, isInterruptedByStop(() -> { synchronized (lock) { lock.wait(); } }, Thread.State.WAITING));
  }

  /** Only the last turn blocks. By then the loop is compiled, with no poll between its calls. */
  static void parkUninterruptibly() {
    for (int turn = 0; ; turn++) {
      if (turn < 20_000) LockSupport.unpark(Thread.currentThread());
      LockSupport.park();
      Thread.interrupted();
    }
  }

  static boolean isInterruptedByStop(Action blocking, Thread.State state) throws Exception {
    Thread thread = start(blocking, state);
    thread.stop();
    thread.join();
    Check.that(ending instanceof ThreadDeath, "it was stopped");
    return thread.isInterrupted();
  }
}
