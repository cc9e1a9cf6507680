// releases: 21 25
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import support.Check;

public class DowncallTest {
  static final MethodHandle WIDTHS = Foreign.link("widths", FunctionDescriptor.of(
      JAVA_LONG, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN, JAVA_INT, JAVA_LONG));
  static final MethodHandle LOW_BYTE =
      Foreign.link("low_byte", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT));
  static final MethodHandle WEIGH_MANY = Foreign.link("weigh_many", Foreign.MANY);

  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 10_000; i++) primitivesKeepTheirWidths(i);
    for (int i = 0; i < 10_000; i++) argumentsOverflowOntoTheStack(i);
    floatsAreReturned();
    try (Arena arena = Arena.ofConfined()) {
      structuresGoByValue(arena);
      errnoIsCaptured(arena);
    }
    variadicFunctionsFindTheirArguments();
    collectionsGoOnAmongManyCalls();
  }

  static void primitivesKeepTheirWidths(int i) throws Throwable {
    long sum = (long) WIDTHS.invokeExact((byte) -1, (short) -2, '\uffff', true, -i, 1L << 40);
    Check.equal((1L << 40) + 65533 - i, sum);
    Check.equal((byte) i, (byte) LOW_BYTE.invokeExact(i));
  }

  static void argumentsOverflowOntoTheStack(int last) throws Throwable {
    double sum = (double) WEIGH_MANY.invokeExact(
        1, 2d, 3L, 4f, 5, 6d, 7, 8d, 9, 10d, 11, 12d, 13L, 14d, 15, 16d, 17f, (double) last);
    Check.equal(1785d + 18 * last, sum);
  }

  static void floatsAreReturned() throws Throwable {
    MethodHandle halve = Foreign.link("halve", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT));
    Check.equal(-1.25f, (float) halve.invokeExact(-2.5f));
  }

  static void structuresGoByValue(Arena arena) throws Throwable {
    checkWords(arena, "swap_longs", Foreign.LONGS, 2, 3, 0, 1);
    checkWords(arena, "swap_doubles", Foreign.DOUBLES, 2, 3, 0, 1);
    checkWords(arena, "reverse_large", Foreign.LARGE, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1);
    checkWords(arena, "swap_mixed", Foreign.MIXED, 1, 0);
  }

  /** The first ints of the result are those of the argument at the given indices. */
  static void checkWords(Arena arena, String name, StructLayout layout, int... sources)
      throws Throwable {
    MemorySegment argument = Foreign.randomStruct(arena, layout);
    MethodHandle function = Foreign.link(name, FunctionDescriptor.of(layout, layout));
    MemorySegment result = (MemorySegment) function.invoke(arena, argument);
    for (int i = 0; i < sources.length; i++) {
      Check.equal(argument.getAtIndex(JAVA_INT, sources[i]), result.getAtIndex(JAVA_INT, i));
    }
  }

  static void errnoIsCaptured(Arena arena) throws Throwable {
    MethodHandle fail = Foreign.link("fail_with", FunctionDescriptor.of(Foreign.LONGS, JAVA_INT),
        Linker.Option.captureCallState("errno"));
    MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
    MemorySegment result = (MemorySegment) fail.invoke(arena, state, 42);
    Check.equal(42, state.get(JAVA_INT, 0));
    Check.equal("[-1, 42]", Arrays.toString(result.toArray(JAVA_LONG)));
  }

  static void variadicFunctionsFindTheirArguments() throws Throwable {
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
    Object[] arguments = new Object[21];
    arguments[0] = 10;
    for (int i = 1; i <= 10; i++) {
      type = type.appendArgumentLayouts(JAVA_LONG, JAVA_DOUBLE);
      arguments[2 * i - 1] = (long) i;
      arguments[2 * i] = i / 2d;
    }
    MethodHandle sum = Foreign.link("sum_of_products", type, Linker.Option.firstVariadicArg(1));
    Check.equal(192.5, sum.invokeWithArguments(arguments));
  }

  /** Enough of them that the VM leaves their fences to its pauses. */
  static void collectionsGoOnAmongManyCalls() throws Throwable {
    AtomicBoolean isDone = new AtomicBoolean();
    Thread collector = new Thread(() -> {
      while (!isDone.get()) {
        System.gc();
        java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
      }
    });
    collector.start();
    int[] total = new int[1];
    for (int i = 0; i < 1_536_000; i++) total[0] += (byte) LOW_BYTE.invokeExact(i);
    isDone.set(true);
    collector.join();
    Check.equal(-768_000, total[0]);
  }
}
