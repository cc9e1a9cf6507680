// releases: 21 25
// flags: --enable-preview
// flags: --enable-preview -XX:-QuickCallSites
import support.Check;
import support.Child;

/** The VM's own linkage must choose the cases that the library's does. */
public class PatternSwitchTest {
  sealed interface Card permits Suit, Joker {}

  record Joker(int rank) implements Card {}

  enum Suit implements Card {
    CLUBS,
    HEARTS {},
    SPADES;

    static {
      areSuitsInitialized = true;
    }
  }

  static boolean areSuitsInitialized;

  public static void main(String[] args) throws Exception {
    enumIsNotInitializedByOtherValues();
    typesAreTriedInOrder();
    constantsMatchByValue();
    enumConstantsMatchThemselves();
    if (args.length == 0) linkingNeedsNoMethodHandles();
  }

  static String name(Card card) {
    return switch (card) {
      case Suit.HEARTS -> "hearts";
      case Suit suit when suit.ordinal() == 0 -> "first";
      case Suit.SPADES -> "spades";
      case Suit suit -> "other";
      case Joker(int rank) -> "joker " + rank;
    };
  }

  static void enumIsNotInitializedByOtherValues() {
    Check.equal("joker 2", name(new Joker(2)));
    Check.that(!areSuitsInitialized, "the enum has not been used");
  }

  static String kind(Object value) {
    return switch (value) {
      case null -> "null";
      case String text when text.isEmpty() -> "empty";
      case String text when text.length() == 1 -> "letter";
      case CharSequence text -> "text";
      case int[] numbers -> "ints";
      case Object[] objects -> "objects";
      default -> "other";
    };
  }

  static void typesAreTriedInOrder() {
    Object[] values = {null, "", "a", "ab", new StringBuilder(), new int[0], new int[0][], 1};
    StringBuilder kinds = new StringBuilder();
    for (Object value : values) kinds.append(kind(value)).append(' ');
    Check.equal("null empty letter text text ints objects other ", kinds.toString());
  }

  static int ofText(String text) {
    return switch (text) {
      case "one" -> 1;
      case String other when other.isEmpty() -> 0;
      case "", "two" -> 2;
      default -> -1;
    };
  }

  static int ofNumber(Integer number) {
    return switch (number) {
      case -300 -> 1;
      case 1 << 20 -> 2;
      case Integer other -> 3;
    };
  }

  static int ofCharacter(Character character) {
    return switch (character) {
      case '\uffff' -> 1;
      case Character other -> 2;
    };
  }

  static void constantsMatchByValue() {
    Check.equal(1, ofText(new String("one")));
    Check.equal(0, ofText(""));
    Check.equal(2, ofText("two"));
    Check.equal(-1, ofText("three"));
    Check.equal(1, ofNumber(-300));
    Check.equal(2, ofNumber(1 << 20));
    Check.equal(3, ofNumber(0));
    Check.equal(1, ofCharacter('\uffff'));
    Check.equal(2, ofCharacter('a'));
    Check.thrown(NullPointerException.class, () -> ofNumber(null));
  }

  static int ofSuit(Suit suit) {
    return switch (suit) {
      case null -> 0;
      case HEARTS -> 1;
      case Suit other when other.ordinal() == 0 -> 2;
      case CLUBS, SPADES -> 3;
    };
  }

  static void enumConstantsMatchThemselves() {
    Check.equal("first", name(Suit.CLUBS));
    Check.equal("hearts", name(Suit.HEARTS));
    Check.equal("spades", name(Suit.SPADES));
    Check.equal(0, ofSuit(null));
    Check.equal(1, ofSuit(Suit.HEARTS));
    Check.equal(2, ofSuit(Suit.CLUBS));
    Check.equal(3, ofSuit(Suit.SPADES));
  }

  static void linkingNeedsNoMethodHandles() throws Exception {
    if (Boolean.getBoolean("test.reference")) return;
    Child child = Child.java("--enable-preview", "-verbose:class", "PatternSwitchTest", "child");
    child.expect(0, "PatternSwitchTest$$TypeSwitch");
    Check.that(!child.output().contains("LambdaForm$MH"), "no lambda form was generated");
  }
}
