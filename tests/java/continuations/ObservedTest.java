// releases: 21 25
// flags: -Xmx32m -XX:+VerifyContinuations -Djdk.virtualThreadScheduler.parallelism=4
// flags: -Xmx32m -XX:+UseG1GC -XX:+StressContinuations -XX:StressDeoptimization=500
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import support.Check;

/** Threads block in every way while another walks their stacks, interrupts them and collects. */
public class ObservedTest {
  static final int THREADS = 12;
  static final int ROUNDS = 150;
  static final boolean UNMOUNTS_WITH_MONITORS = Runtime.version().feature() >= 25;
  static final Object LOCK = new Object();
  static long total;

  public static void main(String[] args) throws Exception {
    List<Tasks.Task> tasks = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      Random random = new Random(i);
      Thread.Builder builder = i % 6 == 0 ? Thread.ofPlatform() : Thread.ofVirtual();
      tasks.add(Tasks.start(builder, () -> work(random)));
    }
    Random random = new Random(THREADS);
    for (int look = 0; !tasks.stream().allMatch(task -> task.result().isDone()); look++) {
      Thread thread = tasks.get(random.nextInt(THREADS)).thread();
      thread.getStackTrace();
      if (look % 4 == 0) thread.interrupt();
      if (look % 256 == 0) System.gc();
      LockSupport.parkNanos(100_000);
    }
    for (Tasks.Task task : tasks) task.finish();
    Check.equal(THREADS * ROUNDS, total);
  }

  static void work(Random random) {
    for (int round = 0; round < ROUNDS; round++) {
      int depth = random.nextInt(30);
      Check.equal(depth * (depth + 1) / 2, descend(depth, random));
    }
  }

  static int descend(int depth, Random random) {
    int[] own = {depth};
    if (depth == 0) count(random);
    if (random.nextInt(20) == 0) Thread.yield();
    int below = depth == 0 ? 0 : descend(depth - 1, random);
    if (random.nextInt(50) == 0) LockSupport.parkNanos(1000);
    return below + own[0];
  }

  static void count(Random random) {
    synchronized (LOCK) {
      try {
        if (random.nextInt(4) == 0) LOCK.wait(1);
      } catch (InterruptedException expected) {
        Check.that(Thread.holdsLock(LOCK), "an interrupted wait ends with the lock held");
      }
      long seen = total;
      if (UNMOUNTS_WITH_MONITORS) Thread.yield();
      total = seen + 1;
      if (random.nextBoolean()) LOCK.notify();
    }
  }
}
