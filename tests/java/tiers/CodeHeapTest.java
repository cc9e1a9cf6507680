// modes: default
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;
import support.Check;
import support.Child;

public class CodeHeapTest {
  public static void main(String[] args) throws Exception {
    Child.java("-Xbatch", "CodeHeapTest$Unloaded").expect(0, "unloaded");
    Child.java("-Xbatch", "CodeHeapTest$Redeployed").expect(0, "unloaded");
    Child.java("-Xbatch", "-XX:SoftRefLRUPolicyMSPerMB=0", "CodeHeapTest$ReplacedForm").expect(0, "total 39780");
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

  /** Its code holds one of its own objects, and has inlined a class of another loader. */
  public static class Tenant implements IntUnaryOperator {
    static final Tenant CONSTANT = new Tenant();
    static Object kept;

    @Override
    public int applyAsInt(int x) {
      kept = CONSTANT;
      return Redeployed.library.applyAsInt(x);
    }
  }

  /** As in a server, whose shared libraries outlive the applications that call them. */
  public static class Redeployed {
    public static IntUnaryOperator library;

    public static void main(String[] args) throws Exception {
      library = Copier.copyOf(Scrambler.class);
      WeakReference<?> loader = deploy();
      System.gc();
      Check.that(loader.get() == null, "the library does not keep the application alive");
      System.out.println("unloaded");
    }

    static WeakReference<?> deploy() throws Exception {
      IntUnaryOperator tenant = Copier.copyOf(Tenant.class);
      sum(tenant, 50_000);
      return new WeakReference<>(tenant.getClass().getClassLoader());
    }
  }

  /**
   * After 30 calls, each side of guardWithTest changes its form, and only a soft reference holds the
   * old one. Code that was compiled before that still calls it.
   */
  static class ReplacedForm {
    static final MethodHandle CHOICE = MethodHandles.guardWithTest(
        find("isUsual", boolean.class), find("up", long.class), find("down", long.class));

    static boolean isUsual(long total, double unused, int key) { return key != 0; }
    static long up(long total, double unused, int key) { return total + 1; }
    static long down(long total, double unused, int key) { return total - 1; }

    static MethodHandle find(String name, Class<?> result) {
      try {
        MethodType type = MethodType.methodType(result, long.class, double.class, int.class);
        return MethodHandles.lookup().findStatic(ReplacedForm.class, name, type);
      } catch (ReflectiveOperationException cause) {
        throw new AssertionError(cause);
      }
    }

    static long choose(long total, int key) throws Throwable {
      return (long) CHOICE.invokeExact(total, 0.5, key);
    }

    public static void main(String[] args) throws Throwable {
      long total = 0;
      for (int i = 0; i < 40_000; i++) total = choose(total, i % 4000);
      for (int i = 0; i < 100; i++) total = choose(total, 0);
      for (var soft = new SoftReference<>(new Object()); !soft.refersTo(null); ) System.gc();
      for (int i = 0; i < 100; i++) total = choose(total, 0);
      System.out.println("total " + total);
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
