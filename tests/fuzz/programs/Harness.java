import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/**
 * What generated programs share: the objects that they work on, and the driver. Each method of a
 * program is called with tame arguments until it is compiled on a narrow profile, and then with
 * wild ones that break what the compiler assumed. One line per method shows a hash of all it did.
 */
public abstract class Harness {
  interface Shape {
    int apply(int x);

    default long weigh(long x) { return x + 3; }
  }

  static class Node implements Shape, Cloneable {
    byte b;
    short s;
    char c;
    boolean z;
    int i;
    long l;
    float f;
    double d;
    volatile int v;
    Node next;

    Node(int i, Node next) {
      this.i = i;
      this.next = next;
    }

    public int apply(int x) { return i += x; }

    Node copy() {
      try {
        return (Node) clone();
      } catch (CloneNotSupportedException impossible) {
        throw new AssertionError(impossible);
      }
    }
  }

  static class Leaf extends Node {
    Leaf(int i) { super(i, null); }

    public synchronized int apply(int x) { return x ^ i; }

    public long weigh(long x) { return l -= x; }
  }

  // Several classes that select one method, for calls with many kinds of receiver.

  static class Twig extends Node {
    Twig(int i) { super(i, shared); }
  }

  static class Bud extends Twig {
    Bud(int i) { super(i); }

    public long weigh(long x) { return x * i; }
  }

  static class Thorn extends Twig {
    Thorn(int i) { super(i); }

    public int apply(int x) { return x - i; }
  }

  record Scale(int factor) implements Shape {
    public int apply(int x) { return x * factor; }
  }

  record Divide(int divisor) implements Shape {
    public int apply(int x) { return x / divisor; }
  }

  static class Failure extends RuntimeException {
    final int code;

    Failure(int code) {
      super(null, null, false, false);
      this.code = code;
    }
  }

  static final int LENGTH = 40;
  static final int TAME_CALLS = 400; // Enough at the thresholds that `run` sets.
  static final long[] EDGES = {
    0, 1, -1, 31, 32, 64, 255, -128, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE,
    Long.MAX_VALUE, Long.MIN_VALUE
  };
  static final double[] REAL_EDGES = {0, -0.0, 0.5, -2.5, 1e10, -1e19, 1 / 0.0, Double.NaN};
  static final String[] TEXTS = {"", "a", "Aa", "BB", "a rather longer text", "\u03bb\u00e9a"};
  static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

  static long hash;
  static int si;
  static long sl;
  static double sd;
  static Node shared;
  static Object escaped;

  byte[] bytes;
  short[] shorts;
  char[] chars;
  boolean[] flags;
  int[] ints;
  long[] longs;
  float[] floats;
  double[] doubles;
  int[][] grid;
  Node[] nodes;
  Object[] objects;
  int[] large;

  abstract int methodCount();

  abstract long call(int method, int i, long l, double d, int[] array, Node node, Shape shape);

  static void mix(long value) { hash = (hash ^ value) * 0x9e3779b97f4a7c15L + 1; }

  static long bits(double value) { return Double.doubleToLongBits(value); }

  static long bits(Node node) {
    if (node == null) return -1;
    return node.b + node.s * 3 + node.c * 5 + (node.z ? 7 : 0) + node.i * 11L + node.l * 13
        + bits(node.f) + bits(node.d) * 17 + node.v * 19L + (node.next == null ? 0 : node.next.i);
  }

  static long bits(Throwable thrown) {
    return thrown instanceof Failure failure ? failure.code : thrown.getClass().getName().hashCode();
  }

  static IntUnaryOperator adder(int amount) { return x -> x + amount; }

  // The methods named opaque* are never inlined, so their arguments escape.

  static void opaque(Node node) {
    mix(bits(node) + (node == escaped ? 1 : 0) + (Thread.holdsLock(node) ? 2 : 0));
    node.i += 5;
    if (node.next != null) node.next.l++;
    escaped = node;
  }

  static void opaque(long[] array) { mix(array[1]++ + (array == escaped ? 1 : 0)); }

  static void opaqueThrow(Node node) { throw new Failure(node.i++); }

  /** A small value must be in the one box that the library keeps for it. */
  static long opaqueBox(Object box) {
    Object canonical = box;
    if (box instanceof Integer value && value == value.byteValue()) canonical = +value;
    if (box instanceof Long value && value == value.byteValue()) canonical = +value;
    if (box instanceof Short value && value == value.byteValue()) canonical = value.shortValue();
    if (box instanceof Character value && value < 128) canonical = value.charValue();
    if (box instanceof Byte value) canonical = value.byteValue();
    if (box instanceof Boolean value) canonical = value.booleanValue();
    return box.hashCode() + (box == canonical ? 0 : 1);
  }

  static long opaqueIsSame(Object a, Object b) { return a == b ? 1 : 2; }

  static long opaqueIsEscaped(Object object) { return object == escaped ? 1 : 2; }

  static Node nodeOfKind(int kind, int i) {
    return switch (kind) {
      case 0 -> new Node(i, shared);
      case 1 -> new Twig(i);
      case 2 -> new Bud(i);
      default -> new Thorn(i);
    };
  }

  void reset(Random random, int nodeKinds) {
    si = 0;
    sl = 0;
    sd = 0;
    shared = new Node(1, new Node(2, null));
    escaped = shared;
    bytes = new byte[LENGTH];
    random.nextBytes(bytes);
    shorts = new short[LENGTH];
    chars = new char[LENGTH];
    flags = new boolean[LENGTH];
    ints = new int[LENGTH];
    longs = new long[LENGTH];
    floats = new float[LENGTH];
    doubles = new double[LENGTH];
    large = new int[4096];
    grid = new int[LENGTH][LENGTH];
    nodes = new Node[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      longs[i] = ints[i] = shorts[i] = bytes[i];
      doubles[i] = floats[i] = i / 4f;
      nodes[i] = nodeOfKind(i % nodeKinds, i);
    }
    objects = Arrays.copyOf(nodes, LENGTH, Object[].class);
  }

  void mixState() {
    mix(si + sl + bits(sd) + bits(shared));
    mix(escaped instanceof Node node ? bits(node) : escaped instanceof long[] array ? array[1] : 0);
    mix(Arrays.deepHashCode(
        new Object[] {bytes, shorts, chars, flags, ints, longs, floats, doubles, grid}));
    for (Node node : nodes) mix(bits(node));
  }

  static long number(Random random, boolean isWild) {
    if (!isWild || random.nextBoolean()) return 1 + random.nextInt(LENGTH - 2);
    return random.nextBoolean() ? random.nextLong() : EDGES[random.nextInt(EDGES.length)];
  }

  void callOnce(int method, Random random, boolean isWild) {
    int i = (int) number(random, isWild);
    long l = number(random, isWild);
    double d = random.nextDouble() * 9;
    int[] array = ints;
    Node node = nodes[random.nextInt(LENGTH)];
    Shape shape = new Scale(3);
    switch (isWild ? random.nextInt(12) : -1) {
      case 0 -> array = new int[random.nextInt(2 * LENGTH)];
      case 1 -> array = null;
      case 2 -> node = new Leaf(i);
      case 3 -> node = null;
      case 4 -> shape = new Divide(i);
      case 5 -> shape = node;
      case 6 -> shape = x -> -x;
      case 7, 8 -> d = REAL_EDGES[random.nextInt(REAL_EDGES.length)];
      default -> {}
    }
    try {
      mix(call(method, i, l, d, array, node, shape));
    } catch (RuntimeException thrown) {
      mix(bits(thrown));
    }
  }

  long hashOf(int method) {
    Random random = new Random(method);
    hash = 0;
    // Some methods see a little of everything from the start, and so keep all their branches.
    int variant = Math.floorMod(getClass().getName().hashCode() + method, 12);
    int wildEvery = variant % 3 == 0 ? 11 : TAME_CALLS + 1;
    for (int call = 0; call < TAME_CALLS * 3 / 2; call++) {
      if (call % 100 == 0) reset(random, variant < 6 ? 1 : variant < 9 ? 3 : 4);
      callOnce(method, random, call >= TAME_CALLS || (call + 1) % wildEvery == 0);
      if (call % 100 == 99) mixState();
    }
    return hash;
  }

  public static void main(String[] programs) throws ReflectiveOperationException {
    for (String name : programs) {
      Harness program = (Harness) Class.forName(name).getConstructor().newInstance();
      for (int method = 0; method < program.methodCount(); method++) {
        System.out.println(name + " m" + method + " " + program.hashOf(method));
      }
    }
  }
}
