import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * Measures calls to and from C, and access to native memory, on JDK 25. Times are for one
 * operation, in the best of many batches. docs/foreign.md has the command.
 */
public class NativeCalls {
  static {
    System.loadLibrary("native_calls");
  }

  static final int BATCH = 10_000;
  static final int BATCHES = 3000;
  static final FunctionDescriptor UNARY = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
  static final FunctionDescriptor BINARY = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT);
  static final MethodHandle ADD = link("add", BINARY);
  static final MethodHandle CRITICAL_ADD = link("add", BINARY, Linker.Option.critical(false));
  static final MethodHandle SUM_RESULTS =
      link("sum_results", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
  static volatile int result;

  interface Batch {
    int run() throws Throwable;
  }

  public static void main(String[] args) throws Throwable {
    MethodHandle increment =
        MethodHandles.lookup().findStatic(NativeCalls.class, "increment", UNARY.toMethodType());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stub = Linker.nativeLinker().upcallStub(increment, UNARY, arena);
      MemorySegment ints = arena.allocate(JAVA_INT, BATCH);
      time("downcall", NativeCalls::callDown);
      time("critical", NativeCalls::callDownCritically);
      time("jni", NativeCalls::callThroughJni);
      time("upcall", () -> (int) SUM_RESULTS.invokeExact(stub, BATCH));
      time("read", () -> read(ints));
      time("write", () -> write(ints));
    }
  }

  static MethodHandle link(String name, FunctionDescriptor type, Linker.Option... options) {
    MemorySegment function = SymbolLookup.loaderLookup().findOrThrow(name);
    return Linker.nativeLinker().downcallHandle(function, type, options);
  }

  static void time(String name, Batch batch) throws Throwable {
    long best = Long.MAX_VALUE;
    for (int i = 0; i < BATCHES; i++) {
      long start = System.nanoTime();
      result = batch.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.printf("%-8s %.2f ns%n", name, (double) best / BATCH);
  }

  static native int addThroughJni(int a, int b);

  static int increment(int value) {
    return value + 1;
  }

  static int callDown() throws Throwable {
    int sum = 0;
    for (int i = 0; i < BATCH; i++) sum += (int) ADD.invokeExact(i, 1);
    return sum;
  }

  static int callDownCritically() throws Throwable {
    int sum = 0;
    for (int i = 0; i < BATCH; i++) sum += (int) CRITICAL_ADD.invokeExact(i, 1);
    return sum;
  }

  static int callThroughJni() {
    int sum = 0;
    for (int i = 0; i < BATCH; i++) sum += addThroughJni(i, 1);
    return sum;
  }

  static int read(MemorySegment ints) {
    int sum = 0;
    for (int i = 0; i < BATCH; i++) sum += ints.getAtIndex(JAVA_INT, i);
    return sum;
  }

  static int write(MemorySegment ints) {
    for (int i = 0; i < BATCH; i++) ints.setAtIndex(JAVA_INT, i, i);
    return 0;
  }
}
