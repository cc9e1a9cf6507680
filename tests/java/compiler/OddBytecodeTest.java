// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// modes: default comp
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Check;
import support.Classes;

/** Legal bytecode that javac never writes means the same once it is compiled. */
public class OddBytecodeTest {
  static final int CALLS = 1000;

  public static void main(String[] args) throws Throwable {
    aLoopMayHaveTwoEntries();
    aBooleanArrayKeepsOnlyTheLowestBit();
    monitorsMayBeExitedInAnyOrder();
    anExceptionThatLeavesAMonitorHeldIsReplaced();
  }

  /** Version 49 needs no stack map frames. */
  static Class<?> classWith(String descriptor, Consumer<MethodVisitor> body) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V1_5, ACC_PUBLIC, "Odd", null, "java/lang/Object", null);
    Classes.staticMethod(writer, "run", descriptor, body);
    return new Classes().define(writer);
  }

  /** Adds 1 and 100 by turns, `n` times, starting with the second if `n` is odd. */
  static void alternate(MethodVisitor code) {
    Label first = new Label();
    Label second = new Label();
    code.visitInsn(ICONST_0);
    code.visitVarInsn(ISTORE, 1);
    code.visitVarInsn(ILOAD, 0);
    code.visitInsn(ICONST_1);
    code.visitInsn(IAND);
    code.visitJumpInsn(IFNE, second);
    code.visitLabel(first);
    code.visitIincInsn(1, 1);
    code.visitIincInsn(0, -1);
    code.visitLabel(second);
    code.visitIincInsn(1, 100);
    code.visitIincInsn(0, -1);
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFGT, first);
    code.visitVarInsn(ILOAD, 1);
    code.visitInsn(IRETURN);
  }

  static void aLoopMayHaveTwoEntries() throws Throwable {
    Class<?> odd = classWith("(I)I", OddBytecodeTest::alternate);
    Check.equal((Object) (50_000 * 101 + 100), Classes.call(odd, "run", 100_001));
    for (int n = 1; n < CALLS; n++) {
      Check.equal((Object) (n / 2 * 101 + n % 2 * 100), Classes.call(odd, "run", n));
    }
  }

  static void storeAndLoad(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 0);
    code.visitInsn(ICONST_0);
    code.visitInsn(DUP2);
    code.visitVarInsn(ILOAD, 1);
    code.visitInsn(BASTORE);
    code.visitInsn(BALOAD);
    code.visitInsn(IRETURN);
  }

  static void aBooleanArrayKeepsOnlyTheLowestBit() throws Throwable {
    Class<?> booleans = classWith("([ZI)I", OddBytecodeTest::storeAndLoad);
    Class<?> bytes = classWith("([BI)I", OddBytecodeTest::storeAndLoad);
    for (int i = 0; i < CALLS; i++) {
      Check.equal((Object) (i & 1), Classes.call(booleans, "run", new boolean[1], i));
      Check.equal((Object) (int) (byte) i, Classes.call(bytes, "run", new byte[1], i));
    }
  }

  static void lockHandOverHand(MethodVisitor code) {
    for (int opcode : new int[] {MONITORENTER, MONITOREXIT}) {
      for (int local = 0; local < 2; local++) {
        code.visitVarInsn(ALOAD, local);
        code.visitInsn(opcode);
      }
    }
    code.visitInsn(RETURN);
  }

  static void monitorsMayBeExitedInAnyOrder() throws Throwable {
    String descriptor = "(Ljava/lang/Object;Ljava/lang/Object;)V";
    Class<?> odd = classWith(descriptor, OddBytecodeTest::lockHandOverHand);
    Object first = new Object();
    Object second = new Object();
    for (int i = 0; i < CALLS; i++) Classes.call(odd, "run", first, second);
    Check.that(!Thread.holdsLock(first) && !Thread.holdsLock(second), "both are released");
  }

  static void lockAndThrow(MethodVisitor code) {
    code.visitVarInsn(ALOAD, 0);
    code.visitInsn(MONITORENTER);
    code.visitInsn(ACONST_NULL);
    code.visitInsn(ATHROW);
  }

  static void anExceptionThatLeavesAMonitorHeldIsReplaced() throws Throwable {
    Class<?> odd = classWith("(Ljava/lang/Object;)V", OddBytecodeTest::lockAndThrow);
    Object lock = new Object();
    for (int i = 0; i < CALLS; i++) {
      Check.thrown(IllegalMonitorStateException.class, () -> Classes.call(odd, "run", lock));
    }
    Check.that(!Thread.holdsLock(lock), "it is released");
  }
}
