// releases: 21 25
// flags: -Xmx48m -XX:+UseSerialGC -XX:+VerifyContinuations
// flags: -Xmx48m -XX:+UseParallelGC -XX:+StressContinuations
// flags: -Xmx48m -XX:+UseConcMarkSweepGC -XX:+ExplicitGCInvokesConcurrent
// flags: -Xmx48m -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import support.Check;

public class CollectorsTest {
  static final ContinuationScope SCOPE = new ContinuationScope("test");
  static volatile boolean isDone;
  static volatile Object garbage;

  public static void main(String[] args) throws Exception {
    frozenFramesAreTracedWhileCollectionsRun();
    anOldChunkKeepsYoungObjects();
    aFrozenFrameKeepsItsObjectsUntilItIsAbandoned();
    aThawedFrameLeavesNothingBehind();
    aFrozenFrameKeepsItsClass(1);
    aFrozenFrameKeepsItsClass(20_000);
  }

  record Link(int value, Link next) {}

  /** Each level has the only reference to its links, which move between stack and heap. */
  static int holdLinks(int depth, int seed) {
    Link links = new Link(seed, new Link(depth, null));
    garbage = new byte[500];
    Continuation.yield(SCOPE);
    int sum = depth == 0 ? 0 : holdLinks(depth - 1, seed);
    if (depth % 2 == 0) Continuation.yield(SCOPE);
    return sum + links.value() + links.next().value();
  }

  static void frozenFramesAreTracedWhileCollectionsRun() throws Exception {
    List<Continuation> all = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      int seed = i;
      Runnable body =
          () -> {
            for (int round = 0; round < 10; round++) Check.equal(9 * seed + 36, holdLinks(8, seed));
          };
      all.add(new Continuation(SCOPE, body));
    }
    Thread collector =
        Thread.ofPlatform()
            .start(
                () -> {
                  for (int i = 0; i < 20 && !isDone; i++) System.gc();
                });
    while (!all.get(0).isDone()) all.forEach(Continuation::run);
    isDone = true;
    collector.join();
  }

  static void holdNewLinksForEver() {
    for (int i = 0; ; i++) {
      Link link = new Link(i, null);
      garbage = link;
      Continuation.yield(SCOPE);
      Check.equal(i, link.value());
    }
  }

  /** Each round yields often enough to take the quick way, and then fills the young generation. */
  static void anOldChunkKeepsYoungObjects() {
    Continuation continuation = new Continuation(SCOPE, CollectorsTest::holdNewLinksForEver);
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < 5000; i++) continuation.run();
      if (round == 3) System.gc();
      for (int i = 0; i < 800; i++) garbage = new byte[50_000];
    }
    continuation.run();
  }

  static boolean isCollected(Reference<?> reference) {
    for (int i = 0; i < 3 && !reference.refersTo(null); i++) System.gc();
    return reference.refersTo(null);
  }

  static Reference<?> held;

  static void holdAcrossYield() {
    Object object = new Object();
    held = new WeakReference<>(object);
    Continuation.yield(SCOPE);
    Reference.reachabilityFence(object);
  }

  static void aFrozenFrameKeepsItsObjectsUntilItIsAbandoned() {
    Continuation[] continuation = {new Continuation(SCOPE, CollectorsTest::holdAcrossYield)};
    continuation[0].run();
    Check.that(!isCollected(held), "the frame keeps it");
    continuation[0] = null;
    Check.that(isCollected(held), "it goes with the continuation");
  }

  static void aThawedFrameLeavesNothingBehind() {
    Runnable body =
        () -> {
          holdAcrossYield();
          Check.that(isCollected(held), "the chunk has forgotten it");
        };
    Continuation continuation = new Continuation(SCOPE, body);
    while (!continuation.isDone()) continuation.run();
  }

  /** Its frame is all that is left of it: `spin` is static, and its caller does not know it. */
  public static class Guest {
    public static Runnable body(Runnable yield, int count) {
      return () -> spin(yield, count);
    }

    static void spin(Runnable yield, int count) {
      for (int i = 0; i < count; i++) yield.run();
    }
  }

  static Runnable guestBody;

  static Reference<ClassLoader> loadGuest(int yields) throws Exception {
    URL[] path = {Path.of(System.getProperty("java.class.path")).toUri().toURL()};
    ClassLoader loader = new URLClassLoader(path, null);
    Runnable yielder = () -> Continuation.yield(SCOPE);
    guestBody =
        (Runnable)
            loader
                .loadClass("CollectorsTest$Guest")
                .getMethod("body", Runnable.class, int.class)
                .invoke(null, yielder, yields);
    return new WeakReference<>(loader);
  }

  static Runnable takeGuestBody() {
    Runnable body = guestBody;
    guestBody = null;
    return body;
  }

  static void aFrozenFrameKeepsItsClass(int yields) throws Exception {
    Reference<ClassLoader> loader = loadGuest(yields);
    Continuation continuation = new Continuation(SCOPE, () -> takeGuestBody().run());
    for (int i = 0; i < yields; i++) continuation.run();
    Check.that(!isCollected(loader), "the frame keeps its class");
    continuation.run();
    Check.that(continuation.isDone(), "it ran to its end");
  }
}
