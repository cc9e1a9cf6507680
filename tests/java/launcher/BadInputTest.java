// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.IADD;
import static jdk.internal.org.objectweb.asm.Opcodes.RETURN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Child;
import support.Classes;

/** Bad input ends with status 1 and an error that names the cause. */
public class BadInputTest {
  public static void main(String[] args) throws Exception {
    badOptionsAreNamed();
    missingProgramsAreNamed();
    brokenClassesAreRefused();
  }

  static void badOptionsAreNamed() throws Exception {
    String refusal = "Could not create the Java Virtual Machine";
    Child.java("-Xfoo", "-version").expect(1, "Unrecognized option: -Xfoo", refusal);
    Child.java("-XX:+UseSerialG", "-version").expect(1, "Did you mean '(+/-)UseSerialGC'?");
    Child.java("-XX:MaxTenuringThreshold=99", "-version").expect(1, "outside the allowed range");
    Child.java("-Xmx1x", "-version").expect(1, "Invalid maximum heap size: -Xmx1x");
    Child.java("-Xms64m", "-Xmx32m", "-version").expect(1, "larger value than the maximum");
    Child.java("-Xmx100000t", "-version").expect(1, "heap");
    Child.java("-Xlog:gc:file=no/such/folder", "-version").expect(1, "no/such/folder");
    Child.java("-Dsun.boot.library.path=/" + "x".repeat(5000), "-version").expect(1, "path length");
    Child.java("-Djava.endorsed.dirs=lib", "-version").expect(1, "is not supported", refusal);
    Child.java("--add-modules=no.such", "-version").expect(1, "Module no.such not found");
  }

  static void missingProgramsAreNamed() throws Exception {
    Child.java("Absent").expect(1, "Could not find or load main class Absent");
    Child.java("java.lang.Object").expect(1, "Main method not found in class java.lang.Object");
    Child.java("-jar", "absent.jar").expect(1, "Unable to access jarfile absent.jar");
    Files.writeString(Path.of("broken.jar"), "This is not a zip file.");
    Child.java("-jar", "broken.jar").expect(1, "Invalid or corrupt jarfile broken.jar");
  }

  static void brokenClassesAreRefused() throws Exception {
    ClassWriter writer = Classes.begin("Broken", "java/lang/Object");
    Classes.staticMethod(writer, "main", "([Ljava/lang/String;)V", code -> {
      code.visitInsn(IADD);
      code.visitInsn(RETURN);
    });
    byte[] bytes = writer.toByteArray();
    launch("Broken", bytes).expect(1, "java.lang.VerifyError");
    launch("Renamed", bytes).expect(1, "java.lang.NoClassDefFoundError", "wrong name");
    launch("Broken", Arrays.copyOf(bytes, bytes.length / 2)).expect(1, "ClassFormatError");
    launch("Broken", new byte[0]).expect(1, "ClassFormatError");
    bytes[7] = 99;
    launch("Broken", bytes).expect(1, "UnsupportedClassVersionError", "version 99.0");
    bytes[0] = 0;
    launch("Broken", bytes).expect(1, "ClassFormatError", "magic");
  }

  static Child launch(String name, byte[] bytes) throws Exception {
    Files.write(Path.of(name + ".class"), bytes);
    return Child.java("-cp", ".", name);
  }
}
