// flags: -Xbatch -XX:CompileThresholdScaling=0.05
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.Random;
import jdk.internal.misc.Unsafe;
import support.Check;

/** Runs each use often enough to be optimised, with cases on and off the intrinsic's quick path. */
public class IntrinsicsTest {
  static final int ROUNDS = 2000;
  static final Runnable LAMBDA = () -> {};

  static class Base implements Cloneable {
    byte small;
    volatile long large;
    final Object reference;

    Base(int seed) {
      small = (byte) seed;
      large = -seed;
      reference = new int[] {seed};
    }

    Base copy() throws CloneNotSupportedException {
      return (Base) clone();
    }
  }

  static class Derived extends Base {
    double extra = 2.5;

    Derived(int seed) {
      super(seed);
    }
  }

  static class Unwilling {
    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  static class Late {
    static {
      isLateInitialized = true;
    }
  }

  static boolean isLateInitialized;

  public static void main(String[] args) throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < ROUNDS; i++) {
      cloneHasTheSameClassAndFields(i < ROUNDS / 2 || i % 2 == 0 ? new Base(i) : new Derived(i));
      Check.thrown(CloneNotSupportedException.class, new Unwilling()::copy);
      shortStringsDifferWhereTheyWereChanged(i % 21, random);
      reflectedElementsAreChecked(i % 3 == 0 ? new int[2] : new Integer[2], i);
      Check.equal(i % 2 == 0, (i % 2 == 0 ? LAMBDA : random).getClass().isHidden());
      constantStringFindsItsCharacters((char) (i % 300));
      exactProductOverflowsOnlyWhenItMust(random.nextLong() >> 28, random.nextLong() >> i % 64);
      blankInstanceHasOnlyZeros(i % 2 == 0 ? Base.class : Derived.class);
    }
    Check.that(blank(Late.class) instanceof Late && isLateInitialized, "an initialised class");
    for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int.class, int[].class}) {
      Check.thrown(InstantiationException.class, () -> blank(type));
    }
  }

  static Object blank(Class<?> type) throws InstantiationException {
    return Unsafe.getUnsafe().allocateInstance(type);
  }

  static void blankInstanceHasOnlyZeros(Class<?> type) throws Exception {
    Base instance = (Base) blank(type);
    Check.same(type, instance.getClass());
    Check.that(instance.large == 0 && instance.reference == null, "no constructor has run");
  }

  static void cloneHasTheSameClassAndFields(Base original) throws Exception {
    Base copy = original.copy();
    Check.that(copy != original && copy.getClass() == original.getClass(), "a new object");
    Check.that(copy.small == original.small && copy.large == original.large, "equal numbers");
    Check.same(original.reference, copy.reference);
    if (copy instanceof Derived derived) Check.equal(2.5, derived.extra);
  }

  static void reflectedElementsAreChecked(Object array, int value) {
    Array.set(array, 1, value);
    Check.equal(value, (int) (Integer) Array.get(array, 1));
    if (value < ROUNDS / 2) return;
    Check.thrown(IllegalArgumentException.class, () -> Array.set(array, 0, "text"));
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> Array.get(array, 2));
  }

  static void constantStringFindsItsCharacters(char c) {
    Check.equal(c == 1 ? 0 : c == 0xe9 ? 1 : c == 'a' ? 3 : -1, "\1\u00e9\1a".indexOf(c));
    Check.equal(c >= '0' && c <= '7' ? c - '0' : -1, "01234567".indexOf(c));
  }

  static void exactProductOverflowsOnlyWhenItMust(long left, long right) {
    if (BigInteger.valueOf(left).multiply(BigInteger.valueOf(right)).bitLength() < 64) {
      Check.equal(left * right, Math.multiplyExact(left, right));
    } else {
      Check.thrown(ArithmeticException.class, () -> Math.multiplyExact(left, right));
    }
  }

  static void shortStringsDifferWhereTheyWereChanged(int length, Random random) {
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) chars[i] = (char) random.nextInt(256);
    String text = new String(chars);
    Check.that(text.equals(new String(chars)), "equal strings");
    Check.equal(0, text.compareTo(new String(chars)));
    Check.equal(-1, text.compareTo(text + '\0'));
    if (length == 0) return;
    int at = random.nextInt(length);
    chars[at] ^= 1 << random.nextInt(8);
    Check.that(!text.equals(new String(chars)), "unequal strings");
    Check.equal(text.charAt(at) - chars[at], text.compareTo(new String(chars)));
  }
}
