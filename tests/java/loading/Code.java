import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import support.Check;
import support.Classes;

/** Shorthand for the small classes that these tests generate. */
final class Code {
  static final String OBJECT = "java/lang/Object";
  static final String TEXT = "()Ljava/lang/String;";

  private Code() {}

  /** A public class with a constructor. */
  static ClassWriter type(String name, String superName, String... interfaces) {
    return type(ACC_PUBLIC, name, superName, interfaces);
  }

  static ClassWriter type(int access, String name, String superName, String... interfaces) {
    ClassWriter writer = Classes.begin(V17, access, name, superName, interfaces);
    Classes.constructor(writer, superName);
    return writer;
  }

  static ClassWriter anInterface(String name, String... interfaces) {
    return Classes.begin(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, name, OBJECT, interfaces);
  }

  /** Interfaces in which both of a level extend both of the next, from Left0 and Right0 up. */
  static Classes diamonds(int levels) {
    Classes loader = new Classes().add(anInterface("Left" + levels), anInterface("Right" + levels));
    for (int i = 0; i < levels; i++) {
      String[] next = {"Left" + (i + 1), "Right" + (i + 1)};
      loader.add(anInterface("Left" + i, next), anInterface("Right" + i, next));
    }
    return loader;
  }

  /** Adds `String m()`, which returns the answer unless it is abstract. */
  static ClassWriter withM(ClassWriter writer, int access, String answer) {
    if ((access & ACC_ABSTRACT) != 0) {
      writer.visitMethod(access, "m", TEXT, null, null).visitEnd();
      return writer;
    }
    Classes.method(writer, access, "m", TEXT, code -> {
      code.visitLdcInsn(answer);
      code.visitInsn(ARETURN);
    });
    return writer;
  }

  /** Adds `static Object run()`, which returns what the body leaves on the stack. */
  static ClassWriter withRun(ClassWriter writer, Consumer<MethodVisitor> body) {
    Classes.staticMethod(writer, "run", "()Ljava/lang/Object;", body.andThen(code -> {
      code.visitInsn(ARETURN);
    }));
    return writer;
  }

  static void construct(MethodVisitor code, String name) {
    code.visitTypeInsn(NEW, name);
    code.visitInsn(DUP);
    code.visitMethodInsn(INVOKESPECIAL, name, "<init>", "()V", false);
  }

  /** Checks the class of what the action throws, and a part of its message. */
  static <T extends Throwable> T fails(Class<T> type, String message, Check.Action action) {
    T thrown = Check.thrown(type, action);
    Check.contains(message, thrown.getMessage());
    return thrown;
  }
}
