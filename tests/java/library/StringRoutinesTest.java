// releases: 17 21 25
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Random;
import support.Check;

/** Compares String's operations with plain loops, at each length around the vector sizes. */
public class StringRoutinesTest {
  static final Random RANDOM = new Random(1);
  static final String[] ALPHABETS = {"ab", "a\u00e9", "a\u0161", "\uffff\u00ff"};

  public static void main(String[] args) {
    for (int length = 0; length < 140; length += length < 36 ? 1 : 13) {
      for (String first : ALPHABETS) {
        for (String second : ALPHABETS) {
          String common = text(first, length);
          String text = common + text(second, RANDOM.nextInt(3));
          comparisonFindsTheFirstDifference(text, common + text(second, RANDOM.nextInt(3)));
          comparisonFindsTheFirstDifference(text, text(second, text.length()));
          searchFindsTheFirstMatch(text, text(second, 1 + RANDOM.nextInt(6)));
          searchFindsTheFirstMatch(text, text.substring(text.length() / 2) + second.charAt(0));
          conversionsKeepEveryCharacter("a".repeat(length) + text(second, 2));
          conversionsKeepEveryCharacter(text);
        }
      }
    }
    for (int at = 0; at < 700; at += 23) {
      conversionsKeepEveryCharacter("a".repeat(at) + '\u00e9' + "a".repeat(700 - at));
    }
  }

  static String text(String alphabet, int length) {
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(RANDOM.nextInt(2));
    String text = new String(chars);
    for (int i = 0; i < length; i++) Check.equal(chars[i], text.charAt(i));
    return text;
  }

  static int plainCompare(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) return left.charAt(i) - right.charAt(i);
    }
    return left.length() - right.length();
  }

  static int plainIndexOf(String text, String pattern, int from) {
    for (int i = from; i <= text.length(); i++) if (text.startsWith(pattern, i)) return i;
    return -1;
  }

  static void comparisonFindsTheFirstDifference(String left, String right) {
    Check.equal(plainCompare(left, right), left.compareTo(right));
    Check.equal(plainCompare(left, right) == 0, left.equals(right));
  }

  static void searchFindsTheFirstMatch(String text, String pattern) {
    int from = RANDOM.nextInt(text.length() + 1);
    Check.equal(plainIndexOf(text, pattern, 0), text.indexOf(pattern));
    Check.equal(plainIndexOf(text, pattern, from), text.indexOf(pattern, from));
    Check.equal(
        plainIndexOf(text, pattern.substring(0, 1), from), text.indexOf(pattern.charAt(0), from));
    for (int last : new int[] {-1, from, Integer.MAX_VALUE}) {
      int expected = Math.min(last, text.length() - 1);
      while (expected >= 0 && text.charAt(expected) != pattern.charAt(0)) expected--;
      Check.equal(expected, text.lastIndexOf(pattern.charAt(0), last));
    }
  }

  static void conversionsKeepEveryCharacter(String text) {
    int hash = 0;
    for (char c : text.toCharArray()) hash = 31 * hash + c;
    Check.equal(hash, text.hashCode());
    Check.equal(0, plainCompare(text, new String(text.getBytes(UTF_8), UTF_8)));
    Check.equal(0, plainCompare(text, "\u0100".concat(text).substring(1)));
    encodingReplacesWhatDoesNotFit(text, ISO_8859_1, 0xff);
    encodingReplacesWhatDoesNotFit(text, US_ASCII, 0x7f);
  }

  static void encodingReplacesWhatDoesNotFit(String text, Charset charset, int max) {
    byte[] direct = text.getBytes(charset);
    ByteBuffer buffered = charset.encode(CharBuffer.wrap(text.toCharArray()));
    for (int i = 0; i < text.length(); i++) {
      byte expected = (byte) (text.charAt(i) <= max ? text.charAt(i) : '?');
      Check.that(direct[i] == expected && buffered.get(i) == expected, text);
    }
  }
}
