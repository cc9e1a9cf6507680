import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Makes a variant of a class file by changing some of its text for other text of that length. */
class ClassFiles {
  static byte[] of(String className) throws IOException {
    try (InputStream file = ClassLoader.getSystemResourceAsStream(className + ".class")) {
      return file.readAllBytes();
    }
  }

  static byte[] replace(byte[] bytes, String from, String to) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    return text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
  }
}
