// flags:
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:-QuickCallSites
import java.util.Objects;
import support.Check;

/** String concatenation and a record's methods, whether the VM or the library links them. */
public class ConcatenationAndRecordTest {
  record Empty() {}

  record Everything(
      boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {}

  static class Nameless {
    @Override
    public String toString() {
      return null;
    }
  }

  public static void main(String[] args) {
    everyTypeIsWritten(true, (byte) -1, 'c', (short) -2, Integer.MIN_VALUE, 1L << 40, 0.1f, -0.0);
    nullsAreSpelledOut(null, new Nameless());
    wideCharactersComeFromAnyPiece('\u20ac', "\u00e9");
    tagCharactersStayLiteral(1);
    resultIsAlwaysANewString("text", "");
    recordPrintsAndHashesItsComponents();
    recordsDifferInAnyComponent();
  }

  static void everyTypeIsWritten(
      boolean z, byte b, char c, short s, int i, long j, float f, double d) {
    Check.equal(
        "<true-1 c-2 -2147483648 1099511627776 0.1-0.0>",
        "<" + z + b + " " + c + s + " " + i + " " + j + " " + f + d + ">");
  }

  static void nullsAreSpelledOut(String missing, Object nameless) {
    Check.equal("null null", missing + " " + nameless);
  }

  static void wideCharactersComeFromAnyPiece(char wide, String narrow) {
    Check.equal("\u00e9\u20ac", narrow + wide);
    Check.equal("\u00e9\u20ac\0\ud83d\ude00", narrow + "\u20ac\0\ud83d\ude00");
    Check.equal("\u00e9\u00ff\0", narrow + "\u00ff\0");
  }

  static void tagCharactersStayLiteral(int value) {
    Check.equal("\1-1-\2", "\1-" + value + "-\2");
  }

  static void resultIsAlwaysANewString(String text, String empty) {
    Check.that(text + empty != text && "" + text != text, "JLS 15.18.1");
    Check.equal("", empty + empty);
  }

  /** Differs from the others in the component at that position. */
  static Everything variant(int position) {
    return new Everything(
        position != 0,
        (byte) (position == 1 ? 0 : -1),
        position == 2 ? 'x' : 'c',
        (short) (position == 3 ? 0 : 2),
        position == 4 ? 0 : 3,
        position == 5 ? 0 : 1L << 40,
        position == 6 ? 0 : Float.NaN,
        position == 7 ? 0.0 : -0.0,
        position == 8 ? "other" : null);
  }

  static void recordPrintsAndHashesItsComponents() {
    Check.equal("Empty[]", new Empty().toString());
    Check.equal(0, new Empty().hashCode());
    Check.equal(
        "Everything[z=true, b=-1, c=c, s=2, i=3, j=1099511627776, f=NaN, d=-0.0, o=null]",
        variant(-1).toString());
    int hash = 0;
    for (Object part :
        new Object[] {true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, "other"}) {
      hash = 31 * hash + Objects.hashCode(part);
    }
    Check.equal(hash, variant(8).hashCode());
  }

  static void recordsDifferInAnyComponent() {
    for (int position = 0; position < 9; position++) {
      Check.equal(variant(position), variant(position));
      Check.that(!variant(-1).equals(variant(position)), "component " + position);
    }
    Check.that(!new Empty().equals(null) && !new Empty().equals(variant(0)), "another type");
  }
}
