// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_STATIC;

import java.nio.file.Files;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Classes;

/** Code is saved and used again though it relies on a class that javac would not write. */
public class UnusualClassTest {
  public static void main(String[] args) throws Exception {
    aClassHasFieldsButNoMethods();
  }

  /** A shrinker leaves such a class when it strips an unused constructor. */
  static void aClassHasFieldsButNoMethods() throws Exception {
    Project project = new Project("fields", "class Holder { static String text; }", """
        class Work {
          static { Holder.text = "abc"; }
          static int step(int i) { return Holder.text.length(); }
        }""");
    ClassWriter holder = Classes.begin("Holder", "java/lang/Object");
    holder.visitField(ACC_STATIC, "text", "Ljava/lang/String;", null, null);
    Files.write(project.folder.resolve("classes/Holder.class"), holder.toByteArray());
    project.warm(3);
  }
}
