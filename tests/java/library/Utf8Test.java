// releases: 17 21 25
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.UnmappableCharacterException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import support.Check;

/** Compares String's own UTF-8 with that of the charset's coders, which are plain Java. */
public class Utf8Test {
  static final Random RANDOM = new Random(1);
  static final String[] PIECES = {
    "a", "plain text, of some length", "\0", "\u007f", "\u0080", "\u07ff", "\u0800", "\u8041",
    "\uffff", "\ud800\udc00", "\udbff\udfff", "\ud800", "\udfff"
  };
  static final int[] EDGES = {0x41, 0x80, 0x90, 0xa0, 0xbf, 0xc1, 0xe0, 0xed, 0xf0, 0xf4, 0xf8};

  public static void main(String[] args) {
    for (int i = 0; i < 600; i++) {
      StringBuilder text = new StringBuilder("\u03bb");
      for (int left = i == 0 ? 3000 : i % 12; left > 0; left--) {
        text.append(PIECES[RANDOM.nextInt(PIECES.length)]);
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      Check.equal(UTF_8.encode(CharBuffer.wrap(text)), ByteBuffer.wrap(bytes));
      decodingAgrees(bytes);
      bytes[RANDOM.nextInt(bytes.length)] = (byte) EDGES[RANDOM.nextInt(EDGES.length)];
      decodingAgrees(bytes);
    }
    Path file = Path.of("text");
    Check.thrown(UnmappableCharacterException.class, () -> Files.writeString(file, "a\udc00"));
  }

  static void decodingAgrees(byte[] bytes) {
    Check.equal(UTF_8.decode(ByteBuffer.wrap(bytes)).toString(), new String(bytes, UTF_8));
  }
}
