// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Child;
import support.Classes;

/**
 * The VM reads jars and folders itself for all but the first class of a package, and remembers
 * shapes and verification from run to run. Neither may change which class a program gets.
 */
public class ClassPathTest {
  static int folders;

  public static void main(String[] args) throws Throwable {
    laterClassesShareTheFirstOnesDomain();
    earlierEntryWins();
    multiReleaseJarServesItsVersion();
    sealingIsEnforced();
    closedLoaderFindsNothing();
    addedUrlIsSearched();
    changedJarOfTheSameSizeAndTimeIsSeen();
    changedSuperclassIsVerifiedAgain();
    copiesOfAClassAreCachedOnce();
  }

  /** Prints what `run` returns in each of the named classes. */
  static class Run {
    public static void main(String[] names) throws Throwable {
      for (String name : names) {
        System.out.print(Class.forName(name).getMethod("run").invoke(null) + " ");
      }
    }
  }

  static ClassWriter saying(String name, String answer) {
    return Code.withRun(Code.type(name, Code.OBJECT), code -> code.visitLdcInsn(answer));
  }

  static Path jar(String name, String attribute, Map<String, ClassWriter> entries)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    if (attribute != null) manifest.getMainAttributes().putValue(attribute, "true");
    Path path = Path.of(name);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(path), manifest)) {
      out.setLevel(name.startsWith("plain") ? 0 : 6);
      for (var entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey() + ".class"));
        out.write(entry.getValue().toByteArray());
      }
    }
    return path;
  }

  static Path jarOfBoth(String name, String attribute, String answer) throws IOException {
    return jar(name, attribute, Map.of("p/A", saying("p/A", "a"), "p/B", saying("p/B", answer)));
  }

  static Path folder(String name, ClassWriter type) throws IOException {
    Path folder = Path.of("classes" + folders++);
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name + ".class"), type.toByteArray());
    return folder;
  }

  static class Open extends URLClassLoader {
    Open(Path... path) throws IOException {
      super(new URL[0]);
      for (Path entry : path) add(entry);
    }

    void add(Path entry) throws IOException {
      addURL(entry.toUri().toURL());
    }

    Object run(String name) throws Throwable {
      return Classes.call(Class.forName(name, true, this), "run");
    }
  }

  /** Runs p.A and then p.B in a child, under the application loader, with this test's own cache. */
  static Child runBoth(Path... path) throws Throwable {
    List<String> entries = new ArrayList<>(List.of(System.getProperty("java.class.path")));
    for (Path entry : path) entries.add(entry.toString());
    ProcessBuilder command =
        Child.javaCommand("-cp", String.join(":", entries), "ClassPathTest$Run", "p.A", "p.B");
    command.environment().put("BROMO_CACHE_DIR", Path.of("cache").toAbsolutePath().toString());
    return Child.run(command);
  }

  static void bothLoadersSay(String answer, Path... path) throws Throwable {
    try (Open loader = new Open(path)) {
      Check.equal("a", loader.run("p.A"));
      Check.equal(answer, loader.run("p.B"));
    }
    runBoth(path).expect(0, "a " + answer + " ");
  }

  static void laterClassesShareTheFirstOnesDomain() throws Throwable {
    try (Open loader = new Open(jarOfBoth("both.jar", null, "b"))) {
      Class<?> first = loader.loadClass("p.A");
      Class<?> later = loader.loadClass("p.B");
      Check.same(loader, later.getClassLoader());
      Check.same(first.getProtectionDomain(), later.getProtectionDomain());
      Check.same(first.getPackage(), later.getPackage());
      Check.thrown(ClassNotFoundException.class, () -> loader.loadClass("p.C"));
    }
  }

  static void earlierEntryWins() throws Throwable {
    Path both = jarOfBoth("both.jar", null, "b");
    Path other = jar("other.jar", null, Map.of("p/B", saying("p/B", "other")));
    bothLoadersSay("b", both, other);
    bothLoadersSay("other", other, both);
    bothLoadersSay("folder", folder("p/B", saying("p/B", "folder")), both);
  }

  static void multiReleaseJarServesItsVersion() throws Throwable {
    bothLoadersSay("eleven", jar("versions.jar", "Multi-Release", Map.of("p/A", saying("p/A", "a"),
        "p/B", saying("p/B", "base"), "META-INF/versions/11/p/B", saying("p/B", "eleven"))));
  }

  static void sealingIsEnforced() throws Throwable {
    Path sealed = jar("sealed.jar", "Sealed", Map.of("p/A", saying("p/A", "a")));
    runBoth(sealed, folder("p/B", saying("p/B", "b"))).expect(1, "sealing violation");
  }

  static void closedLoaderFindsNothing() throws Throwable {
    Open loader = new Open(jarOfBoth("both.jar", null, "b"));
    loader.run("p.A");
    loader.close();
    Check.thrown(ClassNotFoundException.class, () -> loader.run("p.B"));
  }

  static void addedUrlIsSearched() throws Throwable {
    try (Open loader = new Open(folder("p/A", saying("p/A", "a")))) {
      loader.run("p.A");
      Check.thrown(ClassNotFoundException.class, () -> loader.run("p.B"));
      loader.add(jarOfBoth("both.jar", null, "b"));
      Check.equal("b", loader.run("p.B"));
    }
  }

  static void changedJarOfTheSameSizeAndTimeIsSeen() throws Throwable {
    Path jar = jarOfBoth("plain.jar", null, "old");
    long size = Files.size(jar);
    FileTime time = Files.getLastModifiedTime(jar);
    runBoth(jar).expect(0, "a old");
    Files.setLastModifiedTime(jarOfBoth("plain.jar", null, "new"), time);
    Check.equal(size, Files.size(jar));
    runBoth(jar).expect(0, "a new");
  }

  static void changedSuperclassIsVerifiedAgain() throws Throwable {
    ClassWriter user = saying("p/B", "b");
    Classes.staticMethod(user, "widen", "(Lp/Sub;)Lp/A;", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitInsn(ARETURN);
    });
    Path users = jar("users.jar", null, Map.of("p/A", saying("p/A", "a"), "p/B", user));
    runBoth(users, folder("p/Sub", Code.type("p/Sub", "p/A"))).expect(0, "a b");
    runBoth(users, folder("p/Sub", Code.type("p/Sub", Code.OBJECT))).expect(1, "VerifyError");
  }

  /** Defines one class of 30 KB in a thousand loaders. */
  static class Copies {
    public static void main(String[] args) throws IOException {
      ClassLoader loader = Copies.class.getClassLoader();
      byte[] bytes = loader.getResourceAsStream("p/Large.class").readAllBytes();
      for (int i = 0; i < 1000; i++) {
        new ClassLoader() {
          {
            defineClass(null, bytes, 0, bytes.length);
          }
        };
      }
    }
  }

  static void copiesOfAClassAreCachedOnce() throws Throwable {
    String path = System.getProperty("java.class.path") + ":"
        + folder("p/Large", saying("p/Large", "x".repeat(30_000)));
    ProcessBuilder command = Child.javaCommand("-cp", path, "ClassPathTest$Copies");
    Path cache = Files.createDirectory(Path.of("copies")).toAbsolutePath();
    command.environment().put("BROMO_CACHE_DIR", cache.toString());
    Child.run(command).expect(0);
    try (var files = Files.walk(cache)) {
      long size = files.mapToLong(file -> file.toFile().length()).sum();
      Check.that(size < 15_000_000, "the cache takes " + size + " bytes");
    }
  }
}
