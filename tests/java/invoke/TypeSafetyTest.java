import static jdk.internal.org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static jdk.internal.org.objectweb.asm.Opcodes.ALOAD;
import static jdk.internal.org.objectweb.asm.Opcodes.ARETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static jdk.internal.org.objectweb.asm.Opcodes.INVOKESTATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.V17;

import java.lang.invoke.MethodHandles;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;

/** Two places where a name alone would let an object pass for one of another type. */
public class TypeSafetyTest {
  static class Namesake {}

  public static void main(String[] args) throws Throwable {
    hiddenClassIsNotItsNamesake();
    specialCallInAnInterfaceChecksItsReceiver();
  }

  static void hiddenClassIsNotItsNamesake() {
    String name = Namesake.class.getName();
    ClassWriter writer = Classes.begin(name, "java/lang/Object");
    Classes.method(writer, ACC_PUBLIC, "self", "()L" + name + ";", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(ARETURN);
    });
    Check.thrown(
        VerifyError.class,
        () -> MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true));
  }

  static void specialCallInAnInterfaceChecksItsReceiver() throws Throwable {
    int access = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    ClassWriter trait = Classes.begin(V17, access, "Trait", "java/lang/Object");
    Classes.staticMethod(trait, "special", "(LTrait;)Ljava/lang/Object;", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(
          INVOKESPECIAL, "java/lang/Object", "getClass", "()Ljava/lang/Class;", false);
      code.visitInsn(ARETURN);
    });
    Classes.staticMethod(trait, "run", "(Ljava/lang/Object;)Ljava/lang/Object;", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESTATIC, "Trait", "special", "(LTrait;)Ljava/lang/Object;", true);
      code.visitInsn(ARETURN);
    });
    ClassWriter member = Classes.begin("Member", "java/lang/Object", "Trait");
    Classes.constructor(member, "java/lang/Object");
    Classes loader = new Classes().add(trait, member);
    Class<?> type = loader.loadClass("Trait");
    Object instance = loader.loadClass("Member").getConstructor().newInstance();
    for (int i = 0; i < 3; i++) {
      Check.same(instance.getClass(), Classes.call(type, "run", instance));
      Check.thrown(IllegalAccessError.class, () -> Classes.call(type, "run", "stranger"));
    }
  }
}
