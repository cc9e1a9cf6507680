import java.time.Duration;
import java.util.Arrays;
import support.Check;
import support.Memory;

/**
 * A heap that is filled with small objects until no more fit, and then compacted, still holds
 * every one as it was written. Processor time and resident memory grow in step with the data.
 */
public class LargeHeap {
  static final long MB = 1 << 20;
  static final long HEAP = Runtime.getRuntime().maxMemory();
  /** The VM itself, and the side tables of a full heap. */
  static final long OVERHEAD = 200 * MB + HEAP / 12;
  static final int LISTS = 1000;

  static final class Node {
    final int number;
    final long[] payload;
    Node next;

    Node(int number, Node next) {
      this.number = number;
      this.payload = new long[number % 127];
      this.next = next;
      Arrays.fill(payload, pattern(number));
    }

    long bytes() {
      return 24 + 16 + 8L * payload.length;
    }
  }

  static final Node[] lists = new Node[LISTS];
  static int nodes;
  static long bytes;

  public static void main(String[] args) throws Exception {
    Check.that(Memory.available() > HEAP + OVERHEAD,
        "the machine has " + (HEAP + OVERHEAD) / MB + " MB to spare");
    Duration forAQuarter = fillAndCollect(HEAP / 4);
    Duration forNineTenths = fillAndCollect(HEAP / 10 * 9);
    // In step would be 3.6 times as long, and with the square of the size 13 times.
    Check.that(forNineTenths.compareTo(forAQuarter.multipliedBy(9)) < 0, "time grows in step");

    fillUntilNothingFits();
    dropEveryOtherNode();
    System.gc();
    report("full, and half of it dropped");
    Check.that(bytes > HEAP / 100 * 95, "the data can take nearly all of the heap");
    everyNodeIsAsItWasWritten();
    Check.that(Memory.peakResident() < HEAP + OVERHEAD, "the limit holds");

    Arrays.fill(lists, null);
    System.gc();
    report("all dropped");
    Check.that(Memory.resident() < OVERHEAD, "memory goes back to the system");
  }

  static Duration fillAndCollect(long goal) throws Exception {
    fill(goal);
    System.gc();
    report("filled and collected");
    Check.that(Memory.resident() < 2 * bytes + OVERHEAD, "memory grows in step");
    return processorTime();
  }

  static void fill(long goal) {
    for (; bytes < goal; nodes++) {
      Node node = new Node(nodes, lists[nodes % LISTS]);
      lists[nodes % LISTS] = node;
      bytes += node.bytes();
    }
  }

  static void fillUntilNothingFits() {
    try {
      fill(2 * HEAP);
    } catch (OutOfMemoryError expected) {
      return;
    }
    throw new AssertionError("twice the heap fits in it");
  }

  static void dropEveryOtherNode() {
    for (Node list : lists) {
      for (Node node = list; node != null && node.next != null; node = node.next) {
        node.next = node.next.next;
      }
    }
  }

  static void everyNodeIsAsItWasWritten() {
    for (int newest = nodes - LISTS; newest < nodes; newest++) {
      Node node = lists[newest % LISTS];
      for (int number = newest; number >= 0; number -= 2 * LISTS, node = node.next) {
        Check.equal(number, node.number);
        Check.equal(number % 127, node.payload.length);
        for (long word : node.payload) Check.equal(pattern(number), word);
      }
      Check.same(null, node);
    }
  }

  static long pattern(int number) {
    return number * 0x9e3779b97f4a7c15L;
  }

  static void report(String state) throws Exception {
    System.out.printf("%,6d MB in %,10d objects, %s: %,d MB resident, %.1f s of processor time%n",
        bytes / MB, 2L * nodes, state, Memory.resident() / MB, processorTime().toMillis() / 1e3);
  }

  static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
