// flags: -Xmx24m -XX:+VerifyHeap -XX:StressPromotionFailure=7 -XX:ParallelGCThreads=8
// flags: -Xmx24m -XX:+VerifyHeap -XX:StressPromotionFailure=7 -XX:+UseSerialGC
// flags: -Xmx24m -XX:+VerifyHeap -XX:StressPromotionFailure=7 -XX:ParallelGCThreads=8 -XX:+UseParNewGC
// flags: -Xmx24m -XX:+VerifyHeap -XX:StressPromotionFailure=7 -XX:ParallelGCThreads=8 -XX:+UseParallelGC
// flags: -Xmx24m -XX:+VerifyHeap -XX:StressPromotionFailure=7 -XX:ParallelGCThreads=8 -XX:+UseConcMarkSweepGC -XX:CMSInitiatingOccupancyFraction=10
// flags: -Xmx24m -XX:+VerifyHeap -XX:StressPromotionFailure=7 -XX:ParallelGCThreads=8 -XX:+UseG1GC -XX:InitiatingHeapOccupancyPercent=10
// modes: default
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReferenceArray;
import support.Check;

/**
 * Threads move the only reference to a tree from place to place, by every kind of access, which is
 * how a collector with a faulty barrier loses an object. Each node can tell if it was damaged.
 *
 * <p>{@code scripts/soak} runs it for ten minutes, with {@code -Dseconds=600}.
 */
public class GraphMutationTest {
  static final int THREADS = 4;
  static final int STEPS = 30_000;
  static final int TREES = 1500;
  static final int DEPTH = 3;
  static final int HUMONGOUS_LENGTH = 70_000;

  static final AtomicReferenceArray<Node> exchange = new AtomicReferenceArray<>(256);

  static final class Node {
    final long id;
    final long[] payload;
    final int hash = System.identityHashCode(this);
    Node left;
    Node right;

    Node(long id, int length) {
      this.id = id;
      payload = new long[length];
      Arrays.fill(payload, ~id);
    }

    /** Returns the number of nodes. */
    int check() {
      Check.equal(~id, payload[0]);
      Check.equal(~id, payload[payload.length - 1]);
      Check.equal(hash, System.identityHashCode(this));
      return 1 + (left == null ? 0 : left.check() + right.check());
    }
  }

  static final class Mutator {
    final SplittableRandom random;
    final Node[] trees = new Node[TREES];
    final List<WeakReference<Node>> weak = new ArrayList<>();
    Node humongous;

    Mutator(int seed) {
      random = new SplittableRandom(seed);
      Arrays.setAll(trees, i -> tree(DEPTH));
      for (int i = 0; i < 64; i++) weak.add(new WeakReference<>(null));
    }

    Node tree(int depth) {
      Node node = new Node(random.nextLong(), 1 + random.nextInt(6));
      if (depth > 1) {
        node.left = tree(depth - 1);
        node.right = tree(depth - 1);
      }
      return node;
    }

    void step() {
      int i = random.nextInt(TREES - 8);
      Node tree = trees[i];
      Node other = trees[random.nextInt(TREES)];
      switch (random.nextInt(8)) {
        case 0, 1 -> trees[i] = tree(DEPTH);
        case 2 -> tree.right = tree(DEPTH - 1);
        case 3 -> {
          Node moved = tree.left;
          tree.left = other.right;
          other.right = moved;
        }
        case 4 -> {
          System.arraycopy(trees, i + 1, trees, i, 7);
          trees[i + 7] = tree;
        }
        case 5 -> {
          trees[i] = null;
          Node received = exchange.getAndSet(random.nextInt(exchange.length()), copyOf(tree));
          trees[i] = received == null ? tree : received;
        }
        case 6 -> {
          Node revived = weak.set(i % weak.size(), new WeakReference<>(tree)).get();
          trees[i] = revived == null ? tree(DEPTH) : revived;
        }
        default -> Check.equal((1 << DEPTH) - 1, tree.check());
      }
      if (random.nextInt(5000) == 0) {
        if (humongous != null) humongous.check();
        humongous = new Node(i, HUMONGOUS_LENGTH);
      }
    }

    /** What goes to another thread shares no node with this one's trees. */
    Node copyOf(Node node) {
      Node copy = new Node(node.id, node.payload.length);
      if (node.left != null) {
        copy.left = copyOf(node.left);
        copy.right = copyOf(node.right);
      }
      return copy;
    }

    Void run(long deadline) {
      do {
        for (int i = 0; i < STEPS; i++) step();
        for (Node tree : trees) Check.equal((1 << DEPTH) - 1, tree.check());
      } while (System.nanoTime() < deadline);
      return null;
    }
  }

  public static void main(String[] args) throws Exception {
    long deadline = System.nanoTime() + Integer.getInteger("seconds", 0) * 1_000_000_000L;
    List<FutureTask<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int seed = i;
      tasks.add(new FutureTask<>(() -> new Mutator(seed).run(deadline)));
      new Thread(tasks.get(i)).start();
    }
    for (FutureTask<Void> task : tasks) task.get();
  }
}
