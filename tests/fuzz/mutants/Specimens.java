import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * The classes that get mutated. Between them they have most kinds of constant, attribute and
 * instruction. They touch nothing outside themselves, so their mutants are safe to run.
 */
public class Specimens implements LongSupplier {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Tag {
    int value() default 3;
  }

  sealed interface Figure permits Square, Dot {
    long SCALE = 7;

    double area();

    default long size() { return (long) area() * SCALE + offset(); }

    private static int offset() { return 1; }
  }

  record Square(@Tag int side, List<String> names) implements Figure {
    public double area() { return side * side + toString().length(); }
  }

  enum Dot implements Figure {
    SMALL, LARGE;

    public double area() { return ordinal() + 0.5; }
  }

  abstract static class Base<T extends Comparable<T>> implements Cloneable {
    static final String NAME = "base";
    protected volatile int count;
    T best;

    Base(T first) { best = first; }

    abstract long run(int n) throws Exception;

    @Deprecated
    synchronized T offer(T other) {
      count++;
      return best = other.compareTo(best) > 0 ? other : best;
    }
  }

  static class Numbers extends Base<Long> {
    static float ratio = 1.5f;

    Numbers() { super(ratio > 1 ? 4L : 5L); }

    long run(int n) {
      long total = n;
      double mean = 0;
      for (int i = 0; i < n; i++) {
        Mutants.countTurn();
        total += (total << 3 ^ i) % 1000 + (byte) (i * 77) + (char) -i;
        mean = mean * ratio + (i > 2 ? total : -1.0) / 3;
        switch (i) {
          case 1, 2 -> total--;
          case 3 -> mean = (float) mean;
          case 4 -> total >>>= 1;
          default -> total = offer(total) + (short) mean;
        }
      }
      return total + count + (mean < total ? 1 : 0);
    }
  }

  static class Tables extends Base<String> {
    final int[][] grid = new int[3][4];
    final Object[] things = {NAME, new long[2], new boolean[] {true}, null};

    Tables() { super(NAME); }

    long run(int n) throws CloneNotSupportedException {
      long total = 0;
      for (Object thing : things) {
        Mutants.countTurn();
        if (thing instanceof long[] longs) total += longs[1]++ + (longs[0] = n);
        if (thing instanceof boolean[] flags) flags[0] ^= n > 2;
        total += grid[n % 3][n & 3] += thing == null ? 9 : 1;
      }
      switch (offer(n > 5 ? "z" : "a")) {
        case "base": total *= 3;
        case "z": return total + ((Tables) super.clone()).count;
        default: return int[].class.getName().length();
      }
    }
  }

  static class Handlers extends Base<Integer> {
    Handlers() { super(0); }

    long run(int n) {
      int result = 0;
      try {
        synchronized (this) {
          result = 100 / (n % 3);
          if (n == 4) throw new IllegalStateException(n > result ? "high" : NAME);
        }
      } catch (ArithmeticException | IllegalStateException thrown) {
        result += thrown.getClass().getName().length();
      } finally {
        best += result;
      }
      return best;
    }
  }

  private int secret = 11;

  class Closures extends Base<String> {
    Closures() { super(""); }

    long run(int n) {
      IntFunction<Figure> make = side -> side < 2 ? Dot.values()[side] : new Square(side, null);
      List<LongSupplier> sizes = new ArrayList<>(List.of(make.apply(n)::size));
      sizes.add(new LongSupplier() {
        public long getAsLong() { return (n + ":" + secret++ + best).hashCode(); }
      });
      return sizes.get(0).getAsLong() + sizes.get(1).getAsLong();
    }
  }

  @Override
  public long getAsLong() {
    long total = 0;
    for (Base<?> each : List.of(new Numbers(), new Tables(), new Handlers(), new Closures())) {
      for (int n = 0; n < 8; n++) {
        Mutants.countTurn();
        try {
          total = total * 31 + each.run(n);
        } catch (Exception thrown) {
          total += thrown.getClass().getName().hashCode();
        }
      }
    }
    return total;
  }
}
