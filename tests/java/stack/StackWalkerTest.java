// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import support.Check;

/** java.lang.StackWalker, and the library's internal view of live frames. */
public class StackWalkerTest {
  static final StackWalker WALKER = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

  public static void main(String[] args) throws Exception {
    walkMatchesTheTraceAcrossBatches(100);
    frameDescribesItsMethod();
    hiddenFramesShowOnRequest();
    streamEndsWithItsWalk();
    liveFrameShowsItsLocalsAndLocks();
    liveFrameShowsALongInItsSecondSlot(System.nanoTime() | 1);
  }

  static void walkMatchesTheTraceAcrossBatches(int depth) {
    if (depth > 0) {
      walkMatchesTheTraceAcrossBatches(depth - 1);
      return;
    }
    List<StackTraceElement> trace = List.of(new Throwable().getStackTrace());
    Check.equal(
        trace.subList(1, trace.size()),
        WALKER.walk(frames -> frames.skip(1).map(StackFrame::toStackTraceElement).toList()));
  }

  static void frameDescribesItsMethod() {
    StackFrame caller = WALKER.walk(frames -> frames.skip(1).findFirst()).get();
    Check.same(StackWalkerTest.class, caller.getDeclaringClass());
    Check.equal("main", caller.getMethodName());
    Check.equal("([Ljava/lang/String;)V", caller.getDescriptor());
    Check.equal(5, caller.getByteCodeIndex());
    Check.same(StackWalkerTest.class, WALKER.getCallerClass());
  }

  static long depthInLambda(StackWalker walker) {
    Supplier<Long> depth = () -> walker.walk(Stream::count);
    return depth.get();
  }

  static void hiddenFramesShowOnRequest() {
    StackWalker revealing = StackWalker.getInstance(SHOW_HIDDEN_FRAMES);
    Check.equal(depthInLambda(WALKER) + 1, depthInLambda(revealing));
  }

  static void streamEndsWithItsWalk() {
    Stream<StackFrame> escaped = WALKER.walk(frames -> frames);
    Check.thrown(IllegalStateException.class, escaped::findFirst);
  }

  static Object askLive(Object frame, String question) throws Exception {
    Method method = Class.forName("java.lang.LiveStackFrame").getMethod(question);
    method.setAccessible(true);
    return method.invoke(frame);
  }

  static void liveFrameShowsItsLocalsAndLocks() throws Exception {
    StackWalker live = (StackWalker) askLive(null, "getStackWalker");
    String local = String.valueOf(System.nanoTime());
    StackFrame frame;
    synchronized (WALKER) {
      frame = live.walk(Stream::findFirst).get();
    }
    Check.equal(new Object[] {WALKER}, askLive(frame, "getMonitors"));
    Check.that(Arrays.asList((Object[]) askLive(frame, "getLocals")).contains(local), "local");
  }

  static long bitsOf(Object slot) throws Exception {
    Method method = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot").getMethod("longValue");
    method.setAccessible(true);
    return (Long) method.invoke(slot);
  }

  static void liveFrameShowsALongInItsSecondSlot(long number) throws Exception {
    StackWalker live = (StackWalker) askLive(null, "getStackWalker");
    Object[] locals = (Object[]) askLive(live.walk(Stream::findFirst).get(), "getLocals");
    Check.equal(0L, bitsOf(locals[0]));
    Check.equal(number, bitsOf(locals[1]));
  }
}
