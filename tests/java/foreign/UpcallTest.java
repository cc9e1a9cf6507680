// releases: 21 25
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import support.Check;
import support.Child;

public class UpcallTest {
  static final MethodHandle CALL_INT = Foreign.link("call_int", Foreign.CALL_INT);
  static final List<Thread> callers = new ArrayList<>();
  static MemorySegment countDown;

  public static void main(String[] args) throws Throwable {
    try (Arena arena = Arena.ofShared()) {
      if (args.length > 0) CALL_INT.invoke(intUpcall("fail", arena), 0);
      argumentsComeFromRegistersAndTheStack(arena);
      structuresGoByValue(arena);
      callsNestAndSurviveCollections(arena);
      threadOfCIsAttachedUntilItEnds(arena);
    }
    closedStubsAreFreed();
    exceptionEndsTheProcess();
  }

  static MemorySegment intUpcall(String name, Arena arena) throws Exception {
    return Foreign.upcall(UpcallTest.class, name, Foreign.INT_TO_INT, arena);
  }

  static double many(int i1, double d1, long i2, float d2, int i3, double d3, int i4, double d4,
      int i5, double d5, int i6, double d6, long i7, double d7, int i8, double d8, float d9,
      double d10) {
    double[] all = {i1, d1, i2, d2, i3, d3, i4, d4, i5, d5, i6, d6, i7, d7, i8, d8, d9, d10};
    for (int i = 0; i < all.length; i++) Check.equal(i + 1d, all[i]);
    return 0.5;
  }

  static void argumentsComeFromRegistersAndTheStack(Arena arena) throws Throwable {
    MethodHandle call = Foreign.link("call_many", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS));
    Check.equal(0.5, call.invoke(Foreign.upcall(UpcallTest.class, "many", Foreign.MANY, arena)));
  }

  static MemorySegment flipBits(MemorySegment struct) {
    byte[] bytes = struct.toArray(JAVA_BYTE);
    for (int i = 0; i < bytes.length; i++) bytes[i] ^= 1;
    return Arena.global().allocate(bytes.length, 8).copyFrom(MemorySegment.ofArray(bytes));
  }

  static void structuresGoByValue(Arena arena) throws Throwable {
    checkStructure(arena, "call_longs", Foreign.LONGS);
    checkStructure(arena, "call_doubles", Foreign.DOUBLES);
    checkStructure(arena, "call_mixed", Foreign.MIXED);
    checkStructure(arena, "call_large", Foreign.LARGE);
  }

  static void checkStructure(Arena arena, String name, StructLayout layout) throws Throwable {
    MemorySegment stub =
        Foreign.upcall(UpcallTest.class, "flipBits", FunctionDescriptor.of(layout, layout), arena);
    MemorySegment argument = Foreign.randomStruct(arena, layout);
    MethodHandle call = Foreign.link(name, FunctionDescriptor.of(layout, ADDRESS, layout));
    Check.equal(-1L, flipBits(argument).mismatch((MemorySegment) call.invoke(arena, stub, argument)));
  }

  static int countDown(int depth) throws Throwable {
    String text = "depth " + depth;
    if (depth == 0) {
      System.gc();
      return (int) Arrays.stream(new Throwable().getStackTrace())
          .filter(frame -> frame.getMethodName().equals("countDown")).count();
    }
    int frames = (int) CALL_INT.invokeExact(countDown, depth - 1);
    Check.equal("depth " + depth, text);
    return frames;
  }

  static int nest(int depth) {
    try {
      return countDown(depth);
    } catch (Throwable thrown) {
      throw new AssertionError(thrown);
    }
  }

  static void callsNestAndSurviveCollections(Arena arena) throws Throwable {
    countDown = intUpcall("nest", arena);
    Check.equal(21, nest(20));
  }

  static int noteCaller(int value) {
    callers.add(Thread.currentThread());
    return value * 3;
  }

  static void threadOfCIsAttachedUntilItEnds(Arena arena) throws Throwable {
    MethodHandle call = Foreign.link("call_twice_in_new_thread", Foreign.CALL_INT);
    Check.equal(45, call.invoke(intUpcall("noteCaller", arena), 5));
    Thread caller = callers.get(0);
    Check.same(caller, callers.get(1));
    Check.that(caller != Thread.currentThread() && caller.isDaemon(), "it is a daemon of its own");
    Check.equal(Thread.State.TERMINATED, caller.getState());
  }

  static int negate(int value) {
    return -value;
  }

  static void closedStubsAreFreed() throws Throwable {
    java.util.Set<Long> addresses = new java.util.HashSet<>();
    for (int i = 0; i < 200; i++) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment stub = intUpcall("negate", arena);
        Check.equal(-i, (int) CALL_INT.invokeExact(stub, i));
        addresses.add(stub.address());
      }
    }
    Check.that(addresses.size() < 200, "an address was used again");
  }

  static int fail(int value) {
    throw new IllegalStateException("from the upcall");
  }

  static void exceptionEndsTheProcess() throws Exception {
    Child.java("--enable-preview", "-Djava.library.path=" + System.getProperty("java.library.path"),
        "UpcallTest", "fail").expect(1, "IllegalStateException: from the upcall");
  }
}
