import java.nio.ByteBuffer;
import support.Check;

public class DataTest {
  public static void main(String[] args) throws InterruptedException {
    System.loadLibrary("Data");
    textIsModifiedUtf8("a\0é\uD83D\uDE00");
    regionsAreChecked();
    releaseModesDecideWhatIsWrittenBack();
    objectArraysCheckStores();
    onlyDirectBuffersHaveAnAddress(
        ByteBuffer.allocateDirect(8).asReadOnlyBuffer(), ByteBuffer.allocate(8));
    criticalArraysDoNotMove();
  }

  static native void textIsModifiedUtf8(String string);

  static native void regionsAreChecked();

  static native void releaseModesDecideWhatIsWrittenBack();

  static native void objectArraysCheckStores();

  static native void onlyDirectBuffersHaveAnAddress(ByteBuffer direct, ByteBuffer heap);

  static native void countInCriticalSection(int[] counter, int count);

  static volatile Object garbage;

  static void criticalArraysDoNotMove() throws InterruptedException {
    Thread collector =
        new Thread(
            () -> {
              for (int i = 0; i < 2000; i++) garbage = new byte[50_000];
            });
    collector.start();
    do {
      int[] counter = new int[1];
      countInCriticalSection(counter, 100_000);
      Check.equal(100_000, counter[0]);
    } while (collector.isAlive());
  }
}
