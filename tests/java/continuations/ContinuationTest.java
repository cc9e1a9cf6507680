// releases: 21 25
// flags: -ea -esa -XX:+VerifyContinuations
// flags: -XX:+VerifyContinuations -XX:+StressContinuations
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import support.Check;

public class ContinuationTest {
  static final ContinuationScope OUTER = new ContinuationScope("outer");
  static final ContinuationScope INNER = new ContinuationScope("inner");

  public static void main(String[] args) throws Exception {
    valuesOfEveryTypeSurviveYields();
    exceptionsPassThroughFrozenFrames();
    anExceptionLeavesTheContinuation();
    aNestedContinuationYieldsItsParentToo();
    pinningIsReportedWithItsReason();
    aContinuationGoesOnOnAnotherThread();
    theCarrierMayHoldOtherLocksEachTime();
    stackTracesIncludeFrozenFrames();
    overflowingTheStackIsAnError();
    frozenCodeIsDeoptimisedWhenItIsInvalidated();
  }

  /** Returns how often it yielded. */
  static int finish(Runnable body) {
    Continuation continuation = new Continuation(OUTER, body);
    int yields = -1;
    for (; !continuation.isDone(); yields++) continuation.run();
    return yields;
  }

  static double mix(
      int depth, boolean yields, long a, Object b, double c, float d, String e, int f, long g) {
    if (yields && depth % 3 == 0) Continuation.yield(OUTER);
    if (depth == 0) return 0;
    int[] local = {depth};
    double inner = mix(depth - 1, yields, a * 3, e, c / 2, d + 1, "" + depth, f ^ depth, ~g);
    if (yields && depth % 5 == 0) Continuation.yield(OUTER);
    return inner + a + b.hashCode() + c + d + e.length() + f + g + local[0];
  }

  static void valuesOfEveryTypeSurviveYields() {
    double expected = mix(20, false, 1, "b", 1e9, 2.5f, "e", 7, 1L << 40);
    for (int i = 0; i < 300; i++) {
      Check.equal(
          11, finish(() -> Check.equal(expected, mix(20, true, 1, "b", 1e9, 2.5f, "e", 7, 1L << 40))));
    }
  }

  static void throwFrom(int depth, int[] finallyCount) {
    try {
      if (depth > 0) throwFrom(depth - 1, finallyCount);
      Continuation.yield(OUTER);
      throw new Quiet();
    } finally {
      if (depth % 10 == 0) Continuation.yield(OUTER);
      finallyCount[0]++;
    }
  }

  /** With no stack trace, so nothing but the unwinding thaws the frames. */
  static class Quiet extends RuntimeException {
    Quiet() {
      super(null, null, false, false);
    }
  }

  static void exceptionsPassThroughFrozenFrames() {
    for (int i = 0; i < 100; i++) {
      int[] finallyCount = {0};
      Check.equal(6, finish(() -> Check.thrown(Quiet.class, () -> throwFrom(40, finallyCount))));
      Check.equal(41, finallyCount[0]);
    }
  }

  static void anExceptionLeavesTheContinuation() {
    Continuation continuation = new Continuation(OUTER, () -> throwFrom(0, new int[1]));
    continuation.run();
    continuation.run();
    Check.thrown(Quiet.class, continuation::run);
    Check.that(continuation.isDone(), "it is done");
    Check.same(null, Continuation.getCurrentContinuation(OUTER));
  }

  static void aNestedContinuationYieldsItsParentToo() {
    List<String> events = new ArrayList<>();
    Runnable innerBody =
        () -> {
          Continuation.yield(INNER);
          events.add("inner");
          Continuation.yield(OUTER);
          events.add("inner again");
        };
    Continuation outer =
        new Continuation(
            OUTER,
            () -> {
              Continuation inner = new Continuation(INNER, innerBody);
              while (!inner.isDone()) {
                inner.run();
                events.add("outer");
              }
            });
    outer.run();
    events.add("main");
    Check.equal(2, Stream.of(outer.getStackTrace()).filter(ContinuationTest::isOwn).count());
    outer.run();
    Check.equal(List.of("outer", "inner", "main", "inner again", "outer"), events);
  }

  static class YieldsWhileInitialised {
    static final String FAILURE = failureToYield();
  }

  static String failureToYield() {
    Check.that(Continuation.isPinned(OUTER), "it says that it is pinned");
    return Check.thrown(IllegalStateException.class, () -> Continuation.yield(OUTER)).getMessage();
  }

  static void pinningIsReportedWithItsReason() {
    Runnable body =
        () -> {
          synchronized (OUTER) {
            Check.equal("Pinned: MONITOR", failureToYield());
          }
          Check.equal("Pinned: NATIVE", YieldsWhileInitialised.FAILURE);
          Continuation.pin();
          Check.equal("Pinned: CRITICAL_SECTION", failureToYield());
          new Continuation(INNER, ContinuationTest::failureToYield).run();
          Continuation.unpin();
          Check.thrown(IllegalStateException.class, Continuation::unpin);
          Check.that(!Continuation.isPinned(OUTER), "it is pinned no more");
          Continuation.yield(OUTER);
        };
    Check.equal(1, finish(body));
  }

  static void aContinuationGoesOnOnAnotherThread() throws Exception {
    Thread[] seen = new Thread[1];
    Runnable body =
        () -> {
          while (true) {
            seen[0] = Thread.currentThread();
            Continuation.yield(OUTER);
          }
        };
    Continuation continuation = new Continuation(OUTER, body);
    for (int round = 0; round < 5; round++) {
      Thread thread =
          Thread.ofPlatform()
              .start(
                  () -> {
                    for (int i = 0; i < 5000; i++) continuation.run();
                  });
      thread.join();
      Check.same(thread, seen[0]);
    }
  }

  static void lockAndYieldInTurn() {
    for (int i = 0; i < 4; i++) {
      synchronized (INNER) {
        Check.that(Thread.holdsLock(INNER), "it has the lock");
      }
      Continuation.yield(OUTER);
    }
  }

  static void theCarrierMayHoldOtherLocksEachTime() {
    Continuation continuation = new Continuation(OUTER, ContinuationTest::lockAndYieldInTurn);
    while (!continuation.isDone()) {
      synchronized (OUTER) {
        continuation.run();
      }
      if (!continuation.isDone()) continuation.run();
    }
  }

  static void atDepth(int depth, Runnable action) {
    if (depth == 1) action.run();
    else atDepth(depth - 1, action);
  }

  static boolean isOwn(StackTraceElement frame) {
    return frame.getClassName().equals("ContinuationTest");
  }

  static long recursionIn(Stream<StackTraceElement> frames) {
    return frames.filter(frame -> frame.getMethodName().equals("atDepth")).count();
  }

  static void stackTracesIncludeFrozenFrames() {
    Runnable top =
        () -> {
          Continuation.yield(OUTER);
          Check.equal(200, recursionIn(Stream.of(new Throwable().getStackTrace())));
          Continuation.yield(OUTER);
          long walked =
              StackWalker.getInstance()
                  .walk(all -> recursionIn(all.map(StackWalker.StackFrame::toStackTraceElement)));
          Check.equal(200, walked);
        };
    Continuation continuation = new Continuation(OUTER, () -> atDepth(200, top));
    for (continuation.run(); !continuation.isDone(); continuation.run()) {
      Check.equal(200, recursionIn(Stream.of(continuation.getStackTrace())));
    }
  }

  static void recurseForEver(int depth) {
    if (depth % 2000 == 0) Continuation.yield(OUTER);
    recurseForEver(depth + 1);
  }

  static void overflowingTheStackIsAnError() {
    finish(() -> Check.thrown(StackOverflowError.class, () -> recurseForEver(0)));
  }

  static class Base {
    int value() {
      return 1;
    }
  }

  static class LoadedLate extends Base {
    @Override
    int value() {
      return 2;
    }
  }

  static Base receiver = new Base();

  static int valueAfterYield() {
    Continuation.yield(OUTER);
    return receiver.value();
  }

  static void frozenCodeIsDeoptimisedWhenItIsInvalidated() throws Exception {
    int[] last = {0};
    Runnable body =
        () -> {
          while (true) last[0] = valueAfterYield();
        };
    Continuation continuation = new Continuation(OUTER, body);
    for (int i = 0; i < 30_000; i++) continuation.run();
    receiver =
        (Base) Class.forName("ContinuationTest$LoadedLate").getDeclaredConstructor().newInstance();
    continuation.run();
    Check.equal(2, last[0]);
  }
}
