// releases: 17 25
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import support.Check;

public class ThreadBeanTest {
  static final com.sun.management.ThreadMXBean BEAN =
      (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
  static Object sink;

  public static void main(String[] args) throws Exception {
    blockedThreadNamesTheLockAndItsOwner();
    monitorsBelongToTheFramesThatEnteredThem();
    waitingThreadDoesNotHoldItsMonitor();
    allocationAndProcessorTimeAreCounted();
    totalAllocationCountsEachObjectAndNeverFalls();
    deadlockThroughBothKindsOfLockIsFound();
  }

  static void blockedThreadNamesTheLockAndItsOwner() throws Exception {
    BEAN.setThreadContentionMonitoringEnabled(true);
    Object lock = new Object();
    Thread blocked;
    synchronized (lock) {
      blocked = start(() -> { synchronized (lock) { sink = null; } });
      await(() -> infoOf(blocked).getLockOwnerId() == Thread.currentThread().getId());
      ThreadInfo info = infoOf(blocked);
      Check.equal(Thread.State.BLOCKED, info.getThreadState());
      Check.equal(System.identityHashCode(lock), info.getLockInfo().getIdentityHashCode());
      Check.equal(1, info.getBlockedCount());
      await(() -> infoOf(blocked).getBlockedTime() > 0);
    }
    blocked.join();
    await(() -> BEAN.getThreadInfo(blocked.getId()) == null);
    await(() -> BEAN.getThreadCpuTime(blocked.getId()) == -1);
  }

  static synchronized void monitorsBelongToTheFramesThatEnteredThem() {
    synchronized (new StringBuilder()) {
      synchronized (new int[0]) {
        sink = null;
      }
      Check.equal(
          new String[] {
            "java.lang.String in innermost",
            "java.lang.StringBuilder in monitorsBelongToTheFramesThatEnteredThem",
            "java.lang.Class in monitorsBelongToTheFramesThatEnteredThem"
          },
          innermost());
    }
  }

  static String[] innermost() {
    synchronized ("lock") {
      MonitorInfo[] monitors = infoOf(Thread.currentThread()).getLockedMonitors();
      return Arrays.stream(monitors)
          .map(held -> held.getClassName() + " in " + held.getLockedStackFrame().getMethodName())
          .toArray(String[]::new);
    }
  }

  static void waitingThreadDoesNotHoldItsMonitor() throws Exception {
    Object lock = new Object();
    Thread waiter = start(() -> {
      synchronized (lock) {
        Check.thrown(InterruptedException.class, () -> { while (true) lock.wait(); });
      }
    });
    await(() -> waiter.getState() == Thread.State.WAITING && infoOf(waiter).getLockOwnerId() < 0);
    ThreadInfo info = infoOf(waiter);
    Check.contains("wait", info.getStackTrace()[0].getMethodName());
    Check.equal(System.identityHashCode(lock), info.getLockInfo().getIdentityHashCode());
    Check.equal(0, info.getLockedMonitors().length);
    Check.equal(1, BEAN.getThreadInfo(waiter.getId(), 1).getStackTrace().length);
    waiter.interrupt();
    waiter.join();
  }

  static void allocationAndProcessorTimeAreCounted() {
    long before = BEAN.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 1000; i++) sink = new byte[1000];
    long allocated = BEAN.getCurrentThreadAllocatedBytes() - before;
    Check.that(allocated >= 1_016_000 && allocated < 1_100_000, allocated + " bytes allocated");
    long user = BEAN.getCurrentThreadUserTime();
    Check.that(user >= 0 && user <= BEAN.getCurrentThreadCpuTime(), "user time is part of the total");
  }

  static void totalAllocationCountsEachObjectAndNeverFalls() {
    for (int i = 0; i < 20; i++) {
      long before = BEAN.getTotalThreadAllocatedBytes();
      sink = new byte[100];
      if (i % 10 == 9) System.gc();
      long growth = BEAN.getTotalThreadAllocatedBytes() - before;
      Check.that(growth >= 100, "the total grew by " + growth);
    }
  }

  static void deadlockThroughBothKindsOfLockIsFound() {
    Check.same(null, BEAN.findDeadlockedThreads());
    Object monitor = new Object();
    ReentrantLock lock = new ReentrantLock();
    Phaser bothHold = new Phaser(2);
    Thread first = start(() -> {
      synchronized (monitor) {
        bothHold.arriveAndAwaitAdvance();
        lock.lock();
      }
    });
    Thread second = start(() -> {
      lock.lock();
      bothHold.arriveAndAwaitAdvance();
      synchronized (monitor) { sink = null; }
    });
    // A permit that the phaser left may wake a thread once more, so one answer serves for both.
    long[] found;
    while ((found = BEAN.findDeadlockedThreads()) == null) LockSupport.parkNanos(1_000_000);
    Arrays.sort(found);
    Check.equal(new long[] {first.getId(), second.getId()}, found);
    Check.same(null, BEAN.findMonitorDeadlockedThreads());
    Check.contains("ReentrantLock", infoOf(second).getLockedSynchronizers()[0].getClassName());
  }

  static ThreadInfo infoOf(Thread thread) {
    return BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
  }

  static Thread start(Runnable body) {
    Thread thread = new Thread(body);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) LockSupport.parkNanos(1_000_000);
  }
}
