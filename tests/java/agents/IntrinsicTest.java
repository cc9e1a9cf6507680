import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.Child;

// modes: default
/** A change to a method that the compiler knows reaches compiled and cached callers too. */
public class IntrinsicTest {
  public static void main(String[] args) throws Exception {
    String agent = "-javaagent:" + Agent.writeJar();
    for (String order : new String[] {"compile first", "from the cache"}) {
      Child.java("-Xbatch", agent, "IntrinsicTest$Main", order).expect(0);
    }
  }

  public static class Main implements ClassFileTransformer {
    public static void main(String[] args) throws Exception {
      if (args[0].equals("compile first")) expectBitsInThree(2);
      Agent.instrumentation.addTransformer(new Main(), true);
      Agent.instrumentation.retransformClasses(Long.class);
      expectBitsInThree(99);
    }

    static void expectBitsInThree(int expected) {
      for (int i = 0; i < 50_000; i++) Check.equal(expected, count(3));
    }

    static int count(long number) {
      return Long.bitCount(number);
    }

    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
      if (old != Long.class) return null;
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM8, writer) {
        @Override
        public MethodVisitor visitMethod(
            int access, String method, String descriptor, String signature, String[] thrown) {
          MethodVisitor code = super.visitMethod(access, method, descriptor, signature, thrown);
          if (!method.equals("bitCount")) return code;
          code.visitIntInsn(Opcodes.BIPUSH, 99);
          code.visitInsn(Opcodes.IRETURN);
          code.visitMaxs(0, 0);
          return null;
        }
      }, 0);
      return writer.toByteArray();
    }
  }
}
