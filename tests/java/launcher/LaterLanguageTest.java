// releases: 21 25
// modes: default
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import support.Child;

/** What the launcher of a later JDK, and the VM's checks of class files, let a program do. */
public class LaterLanguageTest {
  static final int RELEASE = Runtime.version().feature();

  static class Instance {
    void main() {
      System.out.println("an instance of " + getClass().getName());
    }
  }

  /** Works though nothing has started java.lang.invoke. */
  static class Describing {
    public static void main(String[] args) {
      System.out.println(java.lang.constant.ClassDesc.ofDescriptor("I").displayName());
    }
  }

  public static void main(String[] args) throws Exception {
    Child.java("--enable-preview", "LaterLanguageTest$Instance").expect(0, "an instance of");
    runWithVersion(RELEASE, 0).expect(0, "ran");
    runWithVersion(RELEASE + 1, 0).expect(1, "UnsupportedClassVersionError", "more recent");
    runWithVersion(RELEASE, 0xffff).expect(1, "UnsupportedClassVersionError", "--enable-preview");
    runWithVersion(RELEASE, 0xffff, "--enable-preview").expect(0, "ran");
    runWithVersion(RELEASE - 1, 0xffff, "--enable-preview").expect(1, "UnsupportedClassVersionError");
    Child.java("LaterLanguageTest$Describing").expect(0, "int");
    otherReleaseIsRefused();
    laterOptionsAreObeyed();
  }

  static Child runWithVersion(int release, int minor, String... options) throws Exception {
    byte[] bytes = ClassLoader.getSystemResourceAsStream("Versioned.class").readAllBytes();
    bytes[4] = bytes[5] = (byte) minor;
    bytes[7] = (byte) (44 + release);
    Files.write(Path.of("Versioned.class"), bytes);
    ProcessBuilder command = Child.javaCommand(options);
    command.command().addAll(java.util.List.of("-cp", ".", "Versioned"));
    return Child.run(command);
  }

  static class Finalized {
    static final Semaphore DONE = new Semaphore(0);

    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
      DONE.release();
    }

    public static void main(String[] args) throws Exception {
      new Finalized();
      System.gc();
      System.out.println("finalized " + DONE.tryAcquire(Long.parseLong(args[0]), MILLISECONDS));
    }
  }

  static class Unsafely {
    public static void main(String[] args) throws Exception {
      Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      field.setAccessible(true);
      field.getType().getMethod("allocateMemory", long.class).invoke(field.get(null), 8);
      System.loadLibrary("absent");
    }
  }

  static void laterOptionsAreObeyed() throws Exception {
    String finalized = "LaterLanguageTest$Finalized", unsafely = "LaterLanguageTest$Unsafely";
    Child.java("--finalization=enabled", finalized, "60000").expect(0, "finalized true");
    Child.java("--finalization=disabled", finalized, "100").expect(0, "finalized false");
    Child.java("--finalization=sometimes", finalized).expect(1, "sometimes");
    if (RELEASE < 25) return;
    Child.java("--sun-misc-unsafe-memory-access=deny", unsafely)
        .expect(1, "UnsupportedOperationException: allocateMemory");
    Child.java("--illegal-native-access=deny", unsafely).expect(1, "IllegalCallerException");
  }

  static void otherReleaseIsRefused() throws Exception {
    Path jdk = Files.createDirectories(Path.of("jdk-23/lib")).getParent();
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"23.0.2\"\n");
    Files.createFile(jdk.resolve("lib/modules"));
    Child.tool("bromo", "install", "--jdk", "jdk-23", "home").expect(1, "23.0.2", "17, 21 or 25");
  }
}

class Versioned {
  public static void main(String[] args) {
    System.out.println("ran");
  }
}
