// releases: 21 25
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Random;

/** The functions and structures of Foreign.c. */
class Foreign {
  static final Linker LINKER = Linker.nativeLinker();

  static final StructLayout LONGS = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
  static final StructLayout DOUBLES = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
  static final StructLayout MIXED = MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_INT);
  static final StructLayout LARGE =
      MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));

  static final FunctionDescriptor INT_TO_INT = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
  static final FunctionDescriptor CALL_INT = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT);
  static final FunctionDescriptor MANY =
      FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_INT,
          JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE,
          JAVA_LONG, JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE);

  static {
    System.loadLibrary("Foreign");
  }

  static MethodHandle link(String name, FunctionDescriptor type, Linker.Option... options) {
    return LINKER.downcallHandle(SymbolLookup.loaderLookup().find(name).get(), type, options);
  }

  static MemorySegment upcall(Class<?> holder, String name, FunctionDescriptor type, Arena arena)
      throws ReflectiveOperationException {
    MethodHandle target = MethodHandles.lookup().findStatic(holder, name, type.toMethodType());
    return LINKER.upcallStub(target, type, arena);
  }

  /** No four of its bytes are a NaN. */
  static MemorySegment randomStruct(Arena arena, MemoryLayout layout) {
    MemorySegment struct = arena.allocate(layout);
    Random random = new Random(layout.byteSize());
    for (long i = 0; i < layout.byteSize(); i++) struct.set(JAVA_BYTE, i, (byte) random.nextInt(64));
    return struct;
  }
}
