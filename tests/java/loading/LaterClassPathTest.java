// releases: 21 25
// modes: default
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import support.Check;

/** What ClassPathTest checks, where later JDKs keep their jars and search them differently. */
public class LaterClassPathTest {
  static final String FIRST = "LaterClassPathTest$First", LATER = "LaterClassPathTest$Later";

  public static class First {}

  public static class Later {
    public static final String EDITION = "edition 0";
  }

  public static void main(String[] args) throws Exception {
    laterClassesShareTheFirstOnesDomain();
    multiReleaseJarServesItsVersion();
    failuresAreTheLibrarysOwn();
  }

  static String bytesOf(String name) throws IOException {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  static URLClassLoader open(String name, Map<String, String> entries) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
    try (var out = new JarOutputStream(Files.newOutputStream(Path.of(name)), manifest)) {
      for (var entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey() + ".class"));
        out.write(entry.getValue().getBytes(ISO_8859_1));
      }
    }
    return new URLClassLoader(new URL[] {Path.of(name).toUri().toURL()}, null);
  }

  static void laterClassesShareTheFirstOnesDomain() throws Exception {
    try (var loader = open("both.jar", Map.of(FIRST, bytesOf(FIRST), LATER, bytesOf(LATER)))) {
      Class<?> first = loader.loadClass(FIRST);
      Class<?> later = loader.loadClass(LATER);
      Check.same(loader, later.getClassLoader());
      Check.same(first.getProtectionDomain(), later.getProtectionDomain());
    }
  }

  static void multiReleaseJarServesItsVersion() throws Exception {
    String later = bytesOf(LATER);
    try (var loader = open("versions.jar", Map.of(FIRST, bytesOf(FIRST), LATER, later,
        "META-INF/versions/11/" + LATER, later.replace("edition 0", "edition 1")))) {
      loader.loadClass(FIRST);
      Check.equal("edition 1", loader.loadClass(LATER).getField("EDITION").get(null));
    }
  }

  static void failuresAreTheLibrarysOwn() throws Exception {
    try (var loader = open("broken.jar", Map.of(FIRST, bytesOf(FIRST), LATER, "no class"))) {
      Check.thrown(ClassFormatError.class, () -> loader.loadClass(LATER));
      loader.loadClass(FIRST);
      Check.thrown(ClassFormatError.class, () -> loader.loadClass(LATER));
      for (String name : new String[] {"p.Absent", "p/Absent", "p.\u00c4\ud800", ""}) {
        Throwable thrown = Check.thrown(ClassNotFoundException.class, () -> loader.loadClass(name));
        Check.equal(name, thrown.getMessage());
      }
    }
  }
}
