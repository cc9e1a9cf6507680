import java.util.concurrent.locks.LockSupport;

/** The program of DebuggingTest. */
public class Debugged {
  static volatile boolean isDone;
  static volatile long progress;
  static final Object LOCK = new Object();

  static void parkWith(String marker) {
    while (!isDone) LockSupport.park(LOCK);
  }

  static void makeProgress() {
    while (!isDone) {
      progress++;
      LockSupport.parkNanos(1_000_000);
    }
  }

  static void stepThrough() throws InterruptedException {
    int value = 1;
    Thread.sleep(5);
    value += 10;
    System.out.println("value " + value);
  }

  static void enter() {
    synchronized (LOCK) {
      Thread.onSpinWait();
    }
  }

  static void aboutToRelease() {}

  /** The debugger keeps the first contender suspended while the second takes the lock. */
  static void releaseToContenders() throws Exception {
    Tasks.Task second;
    synchronized (LOCK) {
      Tasks.start(Thread.ofVirtual().name("first"), Debugged::enter).awaitState(Thread.State.BLOCKED);
      second = Tasks.start(Debugged::enter);
      second.awaitState(Thread.State.BLOCKED);
      aboutToRelease();
    }
    second.finish();
  }

  public static void main(String[] args) throws Exception {
    if (Runtime.version().feature() >= 25) releaseToContenders();
    Thread parked = Thread.ofVirtual().name("parked").start(() -> parkWith("marker"));
    Thread busy = Thread.ofVirtual().name("busy").start(Debugged::makeProgress);
    while (LockSupport.getBlocker(parked) != LOCK) Thread.sleep(1);
    while (parked.getState() != Thread.State.WAITING || progress == 0) Thread.sleep(1);
    Tasks.start(Thread.ofVirtual().name("stepped"), Debugged::stepThrough).finish();
    isDone = true;
    busy.join();
  }
}
