import java.util.Collections;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Locks, threads, executors and concurrent collections. */
public class Concurrency {
  private static final int THREADS = 4;
  private static final int STEPS = 1000;

  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private final ReentrantLock lock = new ReentrantLock();
  private final ReentrantReadWriteLock readWriteLock = new ReentrantReadWriteLock();
  private final ThreadLocal<int[]> local = ThreadLocal.withInitial(() -> new int[] {3});
  private final int[] numbers = Data.ints(STEPS, 500);
  private long count;

  private void onAllThreads(int repeats, Runnable work) throws Exception {
    Callable<Object> task =
        () -> {
          for (int i = 0; i < repeats; i++) work.run();
          return null;
        };
    for (Future<Object> done : pool.invokeAll(Collections.nCopies(THREADS, task))) done.get();
  }

  private synchronized void addSynchronized() {
    count++;
  }

  private void addLocked() {
    lock.lock();
    try {
      count++;
    } finally {
      lock.unlock();
    }
  }

  public long monitor() {
    count = 0;
    for (int number : numbers) {
      if (number > 0) addSynchronized();
    }
    return count;
  }

  public long nestedMonitor() {
    synchronized (this) {
      return monitor();
    }
  }

  public long stringBuffer() {
    var buffer = new StringBuffer();
    for (int number : numbers) buffer.append('x').append(number % 2 == 0);
    return buffer.length();
  }

  public long contendedMonitor() throws Exception {
    count = 0;
    onAllThreads(20 * STEPS, this::addSynchronized);
    return count;
  }

  public long reentrantLock() {
    count = 0;
    for (int i = 0; i < STEPS; i++) addLocked();
    return count;
  }

  public long contendedLock() throws Exception {
    count = 0;
    onAllThreads(20 * STEPS, this::addLocked);
    return count;
  }

  public long readLock() {
    long sum = 0;
    for (int number : numbers) {
      readWriteLock.readLock().lock();
      sum += number;
      readWriteLock.readLock().unlock();
    }
    return sum;
  }

  public long notifyNobody() {
    for (int i = 0; i < STEPS; i++) {
      synchronized (this) {
        if (Thread.holdsLock(this)) notifyAll();
      }
    }
    return STEPS;
  }

  private synchronized Object takeTurns(int parity) throws InterruptedException {
    for (int i = 0; i < 50; i++) {
      while (count % 2 != parity) wait();
      count++;
      notifyAll();
    }
    return null;
  }

  public long waitAndNotify() throws Exception {
    count = 0;
    Future<Object> other = pool.submit(() -> takeTurns(1));
    takeTurns(0);
    other.get();
    return count;
  }

  public long blockingQueue() throws Exception {
    var queue = new ArrayBlockingQueue<Integer>(64);
    pool.submit(
        () -> {
          for (int number : numbers) queue.put(number);
          return null;
        });
    long sum = 0;
    for (int i = 0; i < STEPS; i++) sum += queue.take();
    return sum;
  }

  public long atomics() throws Exception {
    var atomic = new AtomicLong();
    var adder = new LongAdder();
    onAllThreads(5 * STEPS, () -> adder.add(atomic.incrementAndGet()));
    return adder.sum();
  }

  public long concurrentMap() {
    var map = new ConcurrentHashMap<Integer, Integer>();
    for (int number : numbers) map.merge(number, 1, Integer::sum);
    long sum = 0;
    for (int number : numbers) sum += map.get(number);
    return sum;
  }

  public long skipListAndQueue() {
    var map = new ConcurrentSkipListMap<Integer, Integer>();
    var queue = new ConcurrentLinkedQueue<Integer>();
    for (int number : numbers) queue.add(number);
    for (Integer number; (number = queue.poll()) != null; ) map.put(number, number);
    return map.size();
  }

  public long futures() {
    CompletableFuture<Integer> future = CompletableFuture.supplyAsync(() -> 0, pool);
    for (int i = 0; i < 100; i++) future = future.thenApplyAsync(value -> value + 1, pool);
    return future.join();
  }

  public long threadLocal() {
    long sum = 0;
    for (int number : numbers) sum += local.get()[0] * number;
    return sum;
  }

  public long threadStart() throws InterruptedException {
    count = 0;
    var thread = new Thread(this::addSynchronized);
    thread.start();
    thread.join();
    return count;
  }
}
