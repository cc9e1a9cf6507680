// modes: default
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;

/** Threads start, run and end while another does nothing but stop the world. */
public class EndlessPausesTest {
  static volatile boolean hasCollected, isDone;

  public static void main(String[] args) throws InterruptedException {
    Thread collector = new Thread(() -> {
      while (!isDone) {
        System.gc();
        hasCollected = true;
      }
    });
    collector.start();
    while (!hasCollected) Thread.yield();

    AtomicInteger count = new AtomicInteger();
    for (int t = 0; t < 10; t++) {
      Thread thread = new Thread(() -> {
        for (int i = 0; i < 10_000; i++) count.incrementAndGet();
      });
      thread.start();
      thread.join();
    }
    isDone = true;
    collector.join();
    Check.equal(100_000, count.get());
  }
}
