// modes: default
// flags: -Xbatch
// flags: -Xbatch -Xshare:off
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.function.IntSupplier;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;

/** Before class version 53, any method of a class may write its final fields. */
public class LateFinalTest {
  public static void main(String[] args) throws Throwable {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V1_8, ACC_PUBLIC, "Old", null, "java/lang/Object", new String[] {"java/util/function/IntSupplier"});
    writer.visitField(ACC_STATIC | ACC_FINAL, "IS_SET", "Z", null, null);
    Classes.constructor(writer, "java/lang/Object");
    Classes.method(writer, ACC_PUBLIC, "getAsInt", "()I", code -> {
      code.visitFieldInsn(GETSTATIC, "Old", "IS_SET", "Z");
      code.visitInsn(IRETURN);
    });
    Classes.method(writer, ACC_PUBLIC | ACC_STATIC, "set", "()V", code -> {
      code.visitInsn(ICONST_1);
      code.visitFieldInsn(PUTSTATIC, "Old", "IS_SET", "Z");
      code.visitInsn(RETURN);
    });
    Class<?> old = MethodHandles.lookup().defineClass(writer.toByteArray());
    IntSupplier reader = (IntSupplier) old.getConstructor().newInstance();
    for (int i = 0; i < 20000; i++) Check.equal(0, reader.getAsInt());
    Classes.call(old, "set");
    Check.equal(1, reader.getAsInt());
  }
}
