// flags: -Xmx16m -XX:+UseSerialGC
// flags: -Xmx16m -XX:+UseG1GC
// modes: default
import java.util.Arrays;
import support.Check;

/** An array stays where it is while native code writes to it, though collections are due. */
public class CriticalSectionTest {
  static final int ROUNDS = 100;
  static volatile boolean isDone;
  static volatile Object sink;

  static native void fillSlowly(int[] array, int value);

  public static void main(String[] args) throws Exception {
    System.loadLibrary("CriticalSection");
    Thread allocator =
        new Thread(
            () -> {
              while (!isDone) sink = new byte[10_000];
            });
    allocator.start();
    try {
      for (int round = 1; round <= ROUNDS; round++) {
        int[] array = new int[100];
        fillSlowly(array, round);
        Check.equal(round * array.length, Arrays.stream(array).sum());
      }
    } finally {
      isDone = true;
    }
    allocator.join();
  }
}
