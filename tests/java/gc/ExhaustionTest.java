// modes: default
import java.util.ArrayList;
import java.util.List;
import support.Check;
import support.Child;

public class ExhaustionTest {
  public static void main(String[] args) throws Exception {
    for (String collector : List.of("Serial", "ParNew", "Parallel", "ConcMarkSweep", "G1")) {
      programGoesOnAfterTheHeapIsFull("-XX:+Use" + collector + "GC");
    }
    oneArrayMayTakeMostOfTheDefaultHeap();
    theYoungGenerationGrowsOnceTheOldIsFull("-XX:NewRatio=1");
    theYoungGenerationGrowsOnceTheOldIsFull("-XX:+UseSerialGC");
    roomThatLargeObjectsLeaveIsUsedWithoutACollectionEach();
    futileCollectionsExceedTheOverheadLimit();
    exitOnOutOfMemoryErrorEndsTheProcess();
    heapBeyondTheLargestIsRefused();
  }

  static void programGoesOnAfterTheHeapIsFull(String collector) throws Exception {
    Child.java(collector, "-Xmx12m", "-XX:-UseGCOverheadLimit", "ExhaustionTest$Fill")
        .expect(0, "1: Java heap space", "2: Java heap space", "recovered");
  }

  static void oneArrayMayTakeMostOfTheDefaultHeap() throws Exception {
    Child.java("-Xmx64m", "ExhaustionTest$OneArray").expect(0, "56 MB");
  }

  static void theYoungGenerationGrowsOnceTheOldIsFull(String flag) throws Exception {
    Child.java(flag, "-Xms8m", "-Xmx96m", "ExhaustionTest$ManyArrays").expect(0, "78 MB");
  }

  static void roomThatLargeObjectsLeaveIsUsedWithoutACollectionEach() throws Exception {
    Child child =
        Child.java("-XX:+UseSerialGC", "-Xmx12m", "-Xlog:gc", "ExhaustionTest$LargeThenSmall");
    long collections = child.expect(0, "full").output().lines().count();
    Check.that(collections < 100, collections + " collections");
  }

  // With these limits, every full collection counts as futile.
  static void futileCollectionsExceedTheOverheadLimit() throws Exception {
    Child.java("-XX:+UseParallelGC", "-Xmx12m", "-XX:GCTimeLimit=0", "-XX:GCHeapFreeLimit=100",
            "ExhaustionTest$Churn")
        .expect(1, "OutOfMemoryError: GC overhead limit exceeded");
  }

  static void exitOnOutOfMemoryErrorEndsTheProcess() throws Exception {
    Child child = Child.java("-Xmx12m", "-XX:+ExitOnOutOfMemoryError", "ExhaustionTest$Fill");
    child.expect(3, "Terminating due to java.lang.OutOfMemoryError: Java heap space");
    Check.that(!child.output().contains("1: "), "the handler does not run");
  }

  static void heapBeyondTheLargestIsRefused() throws Exception {
    Child.java("-Xmx28g", "-version").expect(0);
    Child.java("-Xmx29g", "-version").expect(1, "largest heap is 28 GB");
  }

  static class Fill {
    static Object[] chain;

    public static void main(String[] args) {
      for (int round = 1; round <= 2; round++) {
        try {
          while (true) chain = new Object[] {chain, new byte[round * 200]};
        } catch (OutOfMemoryError e) {
          chain = null;
          System.out.println(round + ": " + e.getMessage());
        }
      }
      chain = new Object[1 << 20];
      System.out.println("recovered");
    }
  }

  static class LargeThenSmall {
    public static void main(String[] args) {
      for (int size : new int[] {3 << 20, 16}) {
        try {
          while (true) Fill.chain = new Object[] {Fill.chain, new byte[size]};
        } catch (OutOfMemoryError expected) {
          // Goes on with the next size.
        }
      }
      Fill.chain = null;
      System.out.println("full");
    }
  }

  static class OneArray {
    public static void main(String[] args) {
      System.out.println(new byte[56 << 20].length / (1 << 20) + " MB");
    }
  }

  static class ManyArrays {
    public static void main(String[] args) {
      byte[][] arrays = new byte[26][3_000_000];
      System.out.println(3 * arrays.length + " MB");
    }
  }

  static class Churn {
    public static void main(String[] args) {
      List<byte[]> latest = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        latest.clear();
        latest.add(new byte[5 << 20]);
      }
    }
  }
}
