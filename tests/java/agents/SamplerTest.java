import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import support.Check;
import support.Child;

// modes: default int
/** What a sampling profiler needs: allocation events, and stacks from a signal handler. */
public class SamplerTest {
  public static void main(String[] args) throws Exception {
    String library = System.getProperty("java.library.path") + "/libSampler.so";
    Child.java("-Xbatch", "-XX:+VerifyHeap", "-agentpath:" + library, "SamplerTest$Main").expect(0);
  }

  public static class Main {
    static Object sink;

    record Link(Object payload, Link next) {}

    public static void main(String[] args) {
      samplesComeAtTheChosenRate();
      aCallbackMayCollectTheNewObject();
      for (int i = 0; i < 20_000; i++) reflect(new int[1]);
      Check.equal(40_000, vmObjects());
      startTimer();
      while (traces() < 200) work();
      int whole = wholeTraces();
      Check.that(whole > 180, whole + " of 200 traces are whole");
    }

    static void samplesComeAtTheChosenRate() {
      sampleEvery(16_000, false);
      for (int i = 0; i < 1_000_000; i++) sink = allocate(null, null);
      int samples = takeSamples();
      Check.that(samples > 700 && samples < 1300, samples + " samples of 16 MB");
      sampleEvery(0, false);
      sink = new byte[100_000];
      for (int i = 0; i < 1000; i++) sink = allocate(null, null);
      Check.equal(1000, takeSamples());
    }

    /** The collection promotes the object before compiled code has filled it in. */
    static void aCallbackMayCollectTheNewObject() {
      sampleEvery(0, true);
      Link list = null;
      for (int i = 0; i < 3; i++) list = allocate(new int[] {i}, list);
      sampleEvery(1 << 30, false);
      for (int i = 2; i >= 0; i--, list = list.next) Check.equal(new int[] {i}, list.payload);
    }

    static Link allocate(Object payload, Link next) {
      return new Link(payload, next);
    }

    static void reflect(int[] original) {
      sink = Array.newInstance(String.class, 1);
      sink = original.clone();
    }

    static void work() {
      Map<String, Integer> counts = new HashMap<>();
      for (int i = 0; i < 1000; i++) counts.merge("key " + i % 100, 1, Integer::sum);
      sink = Check.thrown(NumberFormatException.class, () -> Integer.parseInt(counts.toString()));
      double inRoutines = 0; // A routine's caller must not be skipped.
      for (int i = 1; i < 10_000; i++) inRoutines += StrictMath.log10(i);
      sink = inRoutines;
    }

    static native void sampleEvery(int bytes, boolean withCollections);

    static native int takeSamples();

    static native int vmObjects();

    static native void startTimer();

    static native int traces();

    static native int wholeTraces();
  }
}
