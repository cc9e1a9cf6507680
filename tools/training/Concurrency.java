import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.*;

/** Executors, locks and queues. */
class Concurrency {
  static final ThreadLocal<StringBuilder> BUFFER = ThreadLocal.withInitial(StringBuilder::new);

  /** This source must compile on JDK 17, which has no virtual threads. */
  static ExecutorService newPool(boolean isVirtual) throws Exception {
    if (!isVirtual || Runtime.version().feature() < 21) return Executors.newFixedThreadPool(2);
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  static long use(int seed) throws Exception {
    AtomicLong total = new AtomicLong();
    ReadWriteLock shared = new ReentrantReadWriteLock();
    BlockingQueue<Integer> results = new LinkedBlockingQueue<>();
    CountDownLatch done = new CountDownLatch(20);
    ExecutorService pool = newPool(seed % 2 == 0);
    for (int i = 0; i < 20; i++) {
      Lock lock = i % 4 == 0 ? shared.writeLock() : shared.readLock();
      pool.submit(() -> {
        lock.lock();
        try {
          results.add(BUFFER.get().append(seed).length());
          total.incrementAndGet();
        } finally {
          lock.unlock();
          done.countDown();
        }
      });
    }
    done.await();
    long last = CompletableFuture.supplyAsync(total::get, pool).thenApply(count -> count + 1).join();
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.MINUTES);
    return last + results.take();
  }
}
