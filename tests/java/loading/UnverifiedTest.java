// flags: -XX:-BytecodeVerificationRemote
// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Child;
import support.Classes;

/** With verification off, the VM takes the kinds of class that obfuscators write. */
public class UnverifiedTest {
  public static void main(String[] args) throws Throwable {
    Check.equal("first", Classes.call(new Classes().define(obfuscated()), "run"));
    if (args.length > 0) return;
    leniencyIsNotRememberedByTheCache();
    verifyingBootClassesImpliesTheOthers();
  }

  static void verifyingBootClassesImpliesTheOthers() throws Exception {
    Child.java("-XX:+BytecodeVerificationLocal", "-XX:-BytecodeVerificationRemote",
        "UnverifiedTest", "child").expect(1, "ClassFormatError");
  }

  static ClassWriter obfuscated() {
    ClassWriter writer = Code.type("A", Code.OBJECT);
    writer.visitField(ACC_PUBLIC | ACC_PRIVATE, "not.a;name", "I", null, null);
    Code.withM(writer, ACC_STATIC, "first");
    Code.withM(writer, ACC_PRIVATE, "second");
    return Code.withRun(writer,
        code -> code.visitMethodInsn(INVOKESTATIC, "A", "m", Code.TEXT, false));
  }

  static void leniencyIsNotRememberedByTheCache() throws Exception {
    Child.java("-Xverify:none", "UnverifiedTest", "child").expect(0);
    Child.java("-Xverify:remote", "UnverifiedTest", "child").expect(1, "ClassFormatError");
  }
}
