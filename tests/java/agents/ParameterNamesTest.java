// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.RETURN;

import java.lang.instrument.ClassDefinition;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Child;
import support.Classes;

/** Reflection shows the parameter names of a redefined class's latest version. */
public class ParameterNamesTest {
  public static void main(String[] args) throws Exception {
    Child.java("-javaagent:" + Agent.writeJar(), "ParameterNamesTest$Main").expect(0);
  }

  public static class Main {
    public static void main(String[] args) throws Exception {
      Class<?> subject = new Classes().define(withParameter("before"));
      Agent.instrumentation.redefineClasses(new ClassDefinition(subject, withParameter("after")));
      Check.equal("after", subject.getMethod("take", int.class).getParameters()[0].getName());
    }

    static byte[] withParameter(String name) {
      ClassWriter writer = Classes.begin("Subject", "java/lang/Object");
      Classes.staticMethod(writer, "take", "(I)V", code -> {
        code.visitParameter(name, 0);
        code.visitInsn(RETURN);
      });
      return writer.toByteArray();
    }
  }
}
