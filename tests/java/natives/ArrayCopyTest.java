import java.util.Arrays;
import java.util.Random;
import support.Check;

public class ArrayCopyTest {
  public static void main(String[] args) {
    overlappingCopiesActAsIfBuffered();
    elementsBeforeAMismatchAreCopied();
    errorsSayWhatWasWrong();
  }

  static void overlappingCopiesActAsIfBuffered() {
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      int count = random.nextInt(40);
      int from = random.nextInt(24);
      int to = random.nextInt(24);
      short[] numbers = new short[64];
      Object[] objects = new Object[64];
      for (short i = 0; i < 64; i++) objects[i] = numbers[i] = i;
      System.arraycopy(numbers, from, numbers, to, count);
      System.arraycopy(objects, from, objects, to, count);
      for (int i = 0; i < 64; i++) {
        int expected = i >= to && i < to + count ? i - to + from : i;
        Check.equal(expected, numbers[i]);
        Check.equal(expected, (long) (Short) objects[i]);
      }
    }
  }

  static void elementsBeforeAMismatchAreCopied() {
    String[] target = new String[4];
    Arrays.fill(target, "old");
    Object[] source = {"new", null, 3, "new"};
    Check.thrown(ArrayStoreException.class, () -> System.arraycopy(source, 0, target, 0, 4));
    Check.equal(new String[] {"new", null, "old", "old"}, target);
  }

  static void errorsSayWhatWasWrong() {
    int[] ints = new int[4];
    Object[] objects = new Object[4];
    Check.thrown(NullPointerException.class, () -> System.arraycopy(ints, 0, null, 0, 0));
    expectBadType("source type java.lang.String is not an array", "text", ints);
    expectBadType("type mismatch: can not copy int[] into object array[]", ints, objects);
    expectBadRange("source index -1 out of bounds for int[4]", ints, -1, 0, 0);
    expectBadRange("length -1 is negative", ints, 0, 0, -1);
    expectBadRange("last destination index 5 out of bounds for object array[4]", objects, 0, 1, 4);
    expectBadRange("last source index 2147483648 out of bounds for int[4]", ints, 1, 0, 0x7fffffff);
  }

  static void expectBadType(String message, Object from, Object to) {
    Check.Action copy = () -> System.arraycopy(from, 0, to, 0, 0);
    Throwable thrown = Check.thrown(ArrayStoreException.class, copy);
    Check.equal("arraycopy: " + message, thrown.getMessage());
  }

  static void expectBadRange(String message, Object array, int from, int to, int count) {
    Check.Action copy = () -> System.arraycopy(array, from, array, to, count);
    Throwable thrown = Check.thrown(ArrayIndexOutOfBoundsException.class, copy);
    Check.equal("arraycopy: " + message, thrown.getMessage());
  }
}
