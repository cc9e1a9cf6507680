// flags: -Xmx32m -XX:+UseSerialGC
// flags: -Xmx32m -XX:+UseParallelGC -XX:ParallelGCThreads=4
// flags: -Xmx32m -XX:+UseConcMarkSweepGC -XX:+ExplicitGCInvokesConcurrent
// flags: -Xmx32m -XX:+UseConcMarkSweepGC -XX:CMSFullGCsBeforeCompaction=3
// flags: -Xmx32m -XX:+UseG1GC
// flags: -Xmx32m -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent
// modes: default
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;

public class ReferenceTest {
  static final BlockingQueue<Object> finalized = new LinkedBlockingQueue<>();
  static Object held;

  static final class Resurrecting {
    final int[] part = {42};

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      finalized.add(this);
    }
  }

  public static void main(String[] args) throws Exception {
    weakReferenceIsClearedOnceItsOldReferentIsUnreachable();
    compiledLoopSeesTheReferenceCleared();
    finalizerRunsOnceAndPhantomWaitsForIt();
    softReferenceSurvivesUntilMemoryRunsOut();
    unusedInternedStringIsFreed();
    loaderIsFreedWithItsLastInstance();
  }

  static void weakReferenceIsClearedOnceItsOldReferentIsUnreachable() throws Exception {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    held = new Object();
    Reference<Object> weak = new WeakReference<>(held, queue);
    System.gc();
    Check.that(weak.refersTo(held), "a strongly reachable referent stays");
    held = null;
    System.gc();
    Check.that(weak.refersTo(null), "the reference is cleared");
    Check.same(weak, queue.remove());
  }

  static void finalizerRunsOnceAndPhantomWaitsForIt() throws Exception {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    held = new Resurrecting();
    Reference<Object> weak = new WeakReference<>(held);
    Reference<Object> phantom = new PhantomReference<>(held, queue);
    held = null;
    System.gc();
    held = finalized.take();
    Check.that(weak.refersTo(null), "weak references go before the finaliser runs");
    Check.that(phantom.refersTo(held), "phantom references stay");
    Check.equal(42, ((Resurrecting) held).part[0]);
    held = null;
    // The finaliser's thread may still hold it for a moment.
    while (queue.remove(10) == null) System.gc();
    Check.that(phantom.refersTo(null) && finalized.isEmpty(), "it dies with no second finalisation");
  }

  static void softReferenceSurvivesUntilMemoryRunsOut() {
    Reference<Object> soft = new SoftReference<>(new byte[1 << 20]);
    System.gc();
    Check.that(!soft.refersTo(null), "a fresh soft reference stays");
    Check.thrown(
        OutOfMemoryError.class,
        () -> {
          List<byte[]> all = new ArrayList<>();
          while (true) all.add(new byte[100_000]);
        });
    Check.that(soft.refersTo(null), "it is cleared before the error");
  }

  static void unusedInternedStringIsFreed() {
    Reference<String> weak = new WeakReference<>("interned".repeat(3).intern());
    System.gc();
    Check.that(weak.refersTo(null), "the table does not keep it");
  }

  static void loaderIsFreedWithItsLastInstance() throws Exception {
    Reference<ClassLoader> loader = holdInstanceOfNewClass();
    System.gc();
    Check.that(loader.refersTo(held.getClass().getClassLoader()), "an instance keeps the loader");
    held = null;
    System.gc();
    Check.that(loader.refersTo(null), "the loader is freed");
  }

  static Reference<ClassLoader> holdInstanceOfNewClass() throws Exception {
    ClassWriter writer = Classes.begin("Passing", "java/lang/Object");
    Classes.constructor(writer, "java/lang/Object");
    Classes loader = new Classes();
    held = loader.define(writer).getConstructor().newInstance();
    return new WeakReference<>(loader);
  }

  static int countWhileHeld(Reference<Object> reference) {
    int turns = 0;
    for (; reference.get() != null; turns++) {
      if (turns % 3_000_000 != 2_999_999) continue;
      held = null;
      System.gc();
    }
    return turns;
  }

  static void compiledLoopSeesTheReferenceCleared() {
    held = new Object();
    Check.that(countWhileHeld(new WeakReference<>(held)) >= 3_000_000, "cleared while it was held");
  }
}
