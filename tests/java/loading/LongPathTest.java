// modes: default
// releases: 17 21 25
// flags: --add-opens java.base/java.net=ALL-UNNAMED --add-opens java.base/jdk.internal.loader=ALL-UNNAMED
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import support.Check;

/** The index of a long class path changes no search's result. */
public class LongPathTest {
  static final int JARS = 40;
  static final List<URL> path = new ArrayList<>();

  /** Each class on the path is this one, with another number. */
  static class C00 {}

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < JARS; i++) path.add(jar(i + ".jar", "", i, i + 1, i + 41));
    path.add(5, folder("folder", 20));
    path.add(6, jar("versions.jar", "META-INF/versions/11/", 30));
    path.add(folder("last", 25, 99));
    firstEntryWithTheClassWins();
    rearrangedPathIsFollowed();
  }

  static String name(int number) {
    return "LongPathTest$C%02d".formatted(number);
  }

  static byte[] bytes(int number) throws IOException {
    byte[] model = LongPathTest.class.getResourceAsStream(name(0) + ".class").readAllBytes();
    String text = new String(model, StandardCharsets.ISO_8859_1).replace(name(0), name(number));
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  static URL jar(String file, String prefix, int... numbers) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Multi-Release", "true");
    try (var out = new JarOutputStream(Files.newOutputStream(Path.of(file)), manifest)) {
      for (int number : numbers) {
        out.putNextEntry(new JarEntry(prefix + name(number) + ".class"));
        out.write(bytes(number));
      }
    }
    return Path.of(file).toUri().toURL();
  }

  static URL folder(String file, int... numbers) throws IOException {
    Path folder = Files.createDirectory(Path.of(file));
    for (int number : numbers) Files.write(folder.resolve(name(number) + ".class"), bytes(number));
    return folder.toUri().toURL();
  }

  /** Enough failed searches open every entry and have them all indexed. */
  static URLClassLoader indexedLoader() {
    URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), null);
    for (int i = 0; i < 200; i++) {
      Check.thrown(ClassNotFoundException.class, () -> loader.loadClass("Missing"));
    }
    return loader;
  }

  static String sourceOf(ClassLoader loader, int number) throws Exception {
    URL url = loader.loadClass(name(number)).getProtectionDomain().getCodeSource().getLocation();
    return Path.of(url.toURI()).getFileName().toString();
  }

  static void firstEntryWithTheClassWins() throws Exception {
    checkSources(51, "10.jar", 10, "9.jar");
    checkSources(60, "19.jar", 20, "folder");
    checkSources(70, "29.jar", 30, "versions.jar");
    checkSources(99, "last", 25, "24.jar");
  }

  /** The VM would define the second class itself, if it took it to be where the first one is. */
  static void checkSources(int first, String firstSource, int second, String secondSource)
      throws Exception {
    try (URLClassLoader loader = indexedLoader()) {
      Check.equal(firstSource, sourceOf(loader, first));
      Check.equal(secondSource, sourceOf(loader, second));
    }
  }

  static Object read(Object holder, String name) throws ReflectiveOperationException {
    Field field = holder.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(holder);
  }

  static void rearrangedPathIsFollowed() throws Exception {
    URLClassLoader loader = indexedLoader();
    Collections.reverse((List<?>) read(read(loader, "ucp"), "loaders"));
    Check.equal("39.jar", sourceOf(loader, 80));
    Check.equal("39.jar", sourceOf(loader, 40));
  }
}
