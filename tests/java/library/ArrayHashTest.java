// releases: 21 25
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import support.Check;

/** These JDKs hash all arrays of small elements through one library routine. */
public class ArrayHashTest {
  public static void main(String[] args) {
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) hashesAreAsSpecified(random.ints(round % 40).toArray());
  }

  static int hash(int length, IntUnaryOperator element) {
    int hash = 1;
    for (int i = 0; i < length; i++) hash = 31 * hash + element.applyAsInt(i);
    return hash;
  }

  static void hashesAreAsSpecified(int[] ints) {
    int length = ints.length;
    byte[] bytes = new byte[length];
    short[] shorts = new short[length];
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) ints[i];
      shorts[i] = (short) ints[i];
      chars[i] = (char) ints[i];
    }
    Check.equal(hash(length, i -> bytes[i]), Arrays.hashCode(bytes));
    Check.equal(hash(length, i -> shorts[i]), Arrays.hashCode(shorts));
    Check.equal(hash(length, i -> chars[i]), Arrays.hashCode(chars));
    Check.equal(hash(length, i -> ints[i]), Arrays.hashCode(ints));
  }
}
