// modes: default
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Child;

/** The options that add to what the JDK's loaders can find, and that turn assertions on. */
public class BootPathTest {
  public static void main(String[] args) throws Throwable {
    appendedFoldersAndJarsServeTheBootLoader();
    patchAddsToAModule();
    platformLoaderServesExtensionJars();
    verboseClassNamesEachSource();
    mostSpecificAssertionRuleWins();
  }

  /** Prints where the named class is. */
  static class Locate {
    public static void main(String[] args) throws Throwable {
      Class<?> type = Class.forName(args[0]);
      ClassLoader loader = type.getClassLoader();
      System.out.printf("%s %s asserts=%b%n", loader == null ? "boot" : loader.getName(),
          type.getModule().getName(), type.desiredAssertionStatus());
    }
  }

  static Child locate(String name, String... options) throws Throwable {
    ProcessBuilder command = Child.javaCommand(options);
    command.command().add("BootPathTest$Locate");
    command.command().add(name);
    return Child.run(command);
  }

  static byte[] classFile(String name) {
    ClassWriter writer = Code.type(name, Code.OBJECT);
    return writer.toByteArray();
  }

  static String folderWith(String name) throws IOException {
    Path folder = Files.createTempDirectory(Path.of("."), "classes");
    Path file = folder.resolve(name + ".class");
    Files.createDirectories(file.getParent());
    Files.write(file, classFile(name));
    return folder.toString();
  }

  static Path jarWith(String name) throws IOException {
    Path jar = Files.createTempDirectory(Path.of("."), "jars").resolve("classes.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(name + ".class"));
      out.write(classFile(name));
    }
    return jar;
  }

  static void appendedFoldersAndJarsServeTheBootLoader() throws Throwable {
    Files.writeString(Path.of("broken.jar"), "not a jar");
    String option = "-Xbootclasspath/a:missing:broken.jar:" + folderWith("p/A") + ":"
        + jarWith("p/B") + ":" + folderWith("java/util/Extra");
    locate("p.A", option).expect(0, "boot null");
    locate("p.B", option).expect(0, "boot null");
    locate("java.util.Extra", option).expect(1, "ClassNotFoundException");
  }

  static void patchAddsToAModule() throws Throwable {
    locate("java.util.Extra", "--patch-module=java.base=" + jarWith("java/util/Extra"))
        .expect(0, "boot java.base");
  }

  static void platformLoaderServesExtensionJars() throws Throwable {
    locate("p.A", "-Djava.ext.dirs=missing:" + jarWith("p/A").getParent()).expect(0, "platform null");
  }

  static void verboseClassNamesEachSource() throws Throwable {
    String folder = folderWith("p/A");
    locate("p.A", "-verbose:class", "-Xbootclasspath/a:" + folder).expect(0,
        "java.lang.Object source: jrt:/java.base", "p.A source: " + folder,
        "BootPathTest$Locate source: file:");
  }

  static void mostSpecificAssertionRuleWins() throws Throwable {
    locate("java.util.zip.CRC32", "-ea:java...", "-da:java.util...").expect(0, "asserts=false");
    locate("java.util.zip.CRC32", "-ea:java.util.zip.CRC32", "-da:java...")
        .expect(0, "asserts=true");
    Check.contains("asserts=true", locate("BootPathTest", "-ea:...").output());
  }
}
