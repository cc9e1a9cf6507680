package support;

import static jdk.internal.org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_STATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_SUPER;
import static jdk.internal.org.objectweb.asm.Opcodes.ALOAD;
import static jdk.internal.org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static jdk.internal.org.objectweb.asm.Opcodes.RETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.V17;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;

/** A loader of classes that javac would not write, and ways to make them with the JDK's ASM. */
public final class Classes extends ClassLoader {
  private final Map<String, byte[]> files = new HashMap<>();

  /** A public class of version 61. Stack sizes are computed, and stack map frames are not. */
  public static ClassWriter begin(String name, String superName, String... interfaces) {
    return begin(V17, ACC_PUBLIC | ACC_SUPER, name, superName, interfaces);
  }

  public static ClassWriter begin(
      int version, int access, String name, String superName, String... interfaces) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(version, access, name, null, superName, interfaces);
    return writer;
  }

  public static void method(
      ClassWriter writer, int access, String name, String descriptor,
      Consumer<MethodVisitor> body) {
    MethodVisitor code = writer.visitMethod(access, name, descriptor, null, null);
    code.visitCode();
    body.accept(code);
    code.visitMaxs(0, 0);
    code.visitEnd();
  }

  public static void staticMethod(
      ClassWriter writer, String name, String descriptor, Consumer<MethodVisitor> body) {
    method(writer, ACC_PUBLIC | ACC_STATIC, name, descriptor, body);
  }

  public static void constructor(ClassWriter writer, String superName) {
    method(writer, ACC_PUBLIC, "<init>", "()V", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKESPECIAL, superName, "<init>", "()V", false);
      code.visitInsn(RETURN);
    });
  }

  /** Calls the public static method of that name, and lets what it throws through. */
  public static Object call(Class<?> type, String name, Object... arguments) throws Throwable {
    for (Method method : type.getMethods()) {
      if (!method.getName().equals(name)) continue;
      try {
        return method.invoke(null, arguments);
      } catch (InvocationTargetException wrapper) {
        throw wrapper.getCause();
      }
    }
    throw new AssertionError(type.getName() + " has no method " + name);
  }

  /** Offers classes, each to be defined when it is first asked for. */
  public Classes add(ClassWriter... writers) {
    for (ClassWriter writer : writers) {
      byte[] bytes = writer.toByteArray();
      files.put(new ClassReader(bytes).getClassName().replace('/', '.'), bytes);
    }
    return this;
  }

  public Class<?> define(ClassWriter writer) {
    return define(writer.toByteArray());
  }

  public Class<?> define(byte[] bytes) {
    return defineClass(null, bytes, 0, bytes.length);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = files.get(name);
    if (bytes == null) throw new ClassNotFoundException(name);
    return defineClass(name, bytes, 0, bytes.length);
  }
}
