// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.NOP;
import static jdk.internal.org.objectweb.asm.Opcodes.RETURN;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;
import support.Memory;

/** {@code System.gc()} gives the memory of the classes that it unloads back to the system. */
public class UnloadedMemoryTest {
  // Together, too little for unloading to trim the C heap of its own accord.
  static final int CLASSES = 60;
  static final int BYTES_PER_CLASS = 60_000;

  public static void main(String[] args) throws Throwable {
    List<Class<?>> dropped = new ArrayList<>();
    List<Class<?>> kept = new ArrayList<>();
    for (int i = 0; i < CLASSES; i++) {
      dropped.add(define("Dropped" + i));
      // These lie between the others, so that freeing alone returns nothing.
      kept.add(define("Kept" + i));
    }
    System.gc();
    System.gc();
    long before = Memory.resident();
    dropped.clear();
    System.gc();
    long released = before - Memory.resident();
    Check.that(released > CLASSES * BYTES_PER_CLASS / 2, released + " bytes are released");
    Reference.reachabilityFence(kept);
  }

  static Class<?> define(String name) throws Throwable {
    ClassWriter writer = Classes.begin(name, "java/lang/Object");
    Classes.staticMethod(writer, "run", "()V", code -> {
      for (int i = 0; i < BYTES_PER_CLASS; i++) code.visitInsn(NOP);
      code.visitInsn(RETURN);
    });
    return new Classes().define(writer);
  }
}
