// modes: default
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;
import support.Check;
import support.Child;

public class CodeHeapTest {
  public static void main(String[] args) throws Exception {
    Child.java("-Xbatch", "CodeHeapTest$Unloaded").expect(0, "unloaded");
    Child.java("-Xbatch", "-XX:ReservedCodeCacheSize=2m", "CodeHeapTest$Filling")
        .expect(0, "CodeCache is full", "went on");
  }

  public static class Scrambler implements IntUnaryOperator {
    static final int[] TABLE = {3, 5, 7, 11};

    @Override
    public int applyAsInt(int x) {
      return x * TABLE[x & 3] + TABLE[x >> 2 & 3];
    }
  }

  static class Copier extends ClassLoader {
    static IntUnaryOperator copyOf(Class<?> original) throws Exception {
      byte[] bytes = original.getResourceAsStream(original.getName() + ".class").readAllBytes();
      Class<?> copy = new Copier().defineClass(null, bytes, 0, bytes.length);
      return (IntUnaryOperator) copy.getConstructor().newInstance();
    }
  }

  static int sum(IntUnaryOperator operator, int calls) {
    int sum = 0;
    for (int i = 0; i < calls; i++) sum += apply(operator, i);
    return sum;
  }

  static int apply(IntUnaryOperator operator, int x) {
    return operator.applyAsInt(x);
  }

  /** Neither a class's own code nor code that has inlined it keeps it alive. */
  static class Unloaded {
    public static void main(String[] args) throws Exception {
      int expected = 0;
      for (int i = 0; i < 50_000; i++) expected += new Scrambler().applyAsInt(i);
      for (int round = 0; round < 3; round++) {
        WeakReference<?> loader = useCopy(expected);
        System.gc();
        Check.that(loader.get() == null, "the loader is gone in round " + round);
      }
      System.out.println("unloaded");
    }

    static WeakReference<?> useCopy(int expected) throws Exception {
      IntUnaryOperator copy = Copier.copyOf(Scrambler.class);
      Check.equal(expected, sum(copy, 50_000));
      return new WeakReference<>(copy.getClass().getClassLoader());
    }
  }

  public static class Bulky implements IntUnaryOperator {
    @Override
    public int applyAsInt(int x) {
      int[][] rows = {{x, 1}, {x, 2}, {x, 3}, {x, 4}, {x, 5}, {x, 6}, {x, 7}, {x, 8}, {x, 9}};
      int[][] more = {{x, 1}, {x, 2}, {x, 3}, {x, 4}, {x, 5}, {x, 6}, {x, 7}, {x, 8}, {x, 9}};
      return rows[x % 9][1] + more[x % 7][0];
    }
  }

  static class Filling {
    public static void main(String[] args) throws Exception {
      int expected = sum(new Bulky(), 300);
      IntUnaryOperator[] copies = new IntUnaryOperator[1000];
      for (int i = 0; i < copies.length; i++) {
        copies[i] = Copier.copyOf(Bulky.class);
        Check.equal(expected, sum(copies[i], 300));
      }
      System.out.println("went on " + copies.length);
    }
  }
}
