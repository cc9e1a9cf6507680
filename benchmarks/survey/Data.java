import java.nio.charset.StandardCharsets;
import java.util.Random;

/** Inputs that are the same in every run. */
final class Data {
  private Data() {}

  static int[] ints(int count, int bound) {
    return new Random(1).ints(count, 0, bound).toArray();
  }

  static double[] doubles(int count) {
    return new Random(2).doubles(count, 0.001, 100).toArray();
  }

  /** Of 2 to 11 letters. */
  static String[] words(int count) {
    var random = new Random(3);
    String[] words = new String[count];
    for (int i = 0; i < count; i++) {
      char[] letters = new char[2 + random.nextInt(10)];
      for (int j = 0; j < letters.length; j++) letters[j] = (char) ('a' + random.nextInt(26));
      words[i] = new String(letters);
    }
    return words;
  }

  /** Words with a space between each two. */
  static String text(int length) {
    return String.join(" ", words(length / 3)).substring(0, length);
  }

  static byte[] bytes(int count) {
    return text(count).getBytes(StandardCharsets.US_ASCII);
  }

  /** A checksum that costs little beside the work that made the bytes. */
  static long sample(byte[] bytes) {
    return bytes.length + 31L * bytes[0] + 961L * bytes[bytes.length / 2] + bytes[bytes.length - 1];
  }
}
