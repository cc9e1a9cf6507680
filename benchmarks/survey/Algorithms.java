import java.util.Arrays;
import java.util.Random;

/** Loops of the kinds that programs write for themselves. */
public class Algorithms {
  private static final long PRIME = 1_000_000_007;

  private final int[] numbers = Data.ints(20_000, 1_000_000);
  private final int[] sorted = Arrays.stream(numbers).sorted().toArray();
  private final double[] reals = Data.doubles(1000);
  private final byte[] bytes = Data.bytes(4096);
  private final String left = Data.text(120);
  private final String right = Data.text(300).substring(180);
  private final long modulus = PRIME + numbers.length;

  public long sieve() {
    boolean[] isComposite = new boolean[50_000];
    long count = 0;
    for (int i = 2; i < isComposite.length; i++) {
      if (isComposite[i]) continue;
      count++;
      for (int multiple = 2 * i; multiple < isComposite.length; multiple += i) isComposite[multiple] = true;
    }
    return count;
  }

  public long editDistance() {
    int[][] cost = new int[left.length() + 1][right.length() + 1];
    for (int i = 1; i <= left.length(); i++) {
      for (int j = 1; j <= right.length(); j++) {
        int change = cost[i - 1][j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
      }
    }
    return cost[left.length()][right.length()];
  }

  public long knapsack() {
    long[] best = new long[2001];
    for (int item = 0; item < 30; item++) {
      int weight = 1 + numbers[item] % 90;
      for (int room = best.length - 1; room >= weight; room--) {
        best[room] = Math.max(best[room], best[room - weight] + numbers[item + 30]);
      }
    }
    return best[2000];
  }

  public long shortestPaths() {
    int[][] distance = new int[40][];
    Arrays.setAll(distance, row -> Arrays.copyOfRange(numbers, 40 * row, 40 * row + 40));
    for (int via = 0; via < 40; via++) {
      for (int from = 0; from < 40; from++) {
        for (int to = 0; to < 40; to++) {
          int detour = distance[from][via] + distance[via][to];
          if (detour < distance[from][to]) distance[from][to] = detour;
        }
      }
    }
    return distance[3][7];
  }

  public long binarySearch() {
    long sum = 0;
    for (int i = 0; i < 5000; i++) sum += Arrays.binarySearch(sorted, numbers[i]);
    return sum;
  }

  private static int root(int[] parents, int node) {
    return parents[node] == node ? node : (parents[node] = root(parents, parents[node]));
  }

  public long unionFind() {
    int[] parents = new int[5000];
    Arrays.setAll(parents, i -> i);
    for (int i = 0; i < 8000; i += 2) {
      parents[root(parents, numbers[i] % 5000)] = root(parents, numbers[i + 1] % 5000);
    }
    return root(parents, 0);
  }

  private static long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  public long recursion() {
    return fibonacci(20);
  }

  private static int queens(int all, int columns, int rising, int falling) {
    if (columns == all) return 1;
    int count = 0;
    for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
      int bit = free & -free;
      count += queens(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    }
    return count;
  }

  public long backtracking() {
    return queens(0xff, 0, 0, 0);
  }

  public long modularPowers() {
    long product = 1;
    for (int i = 0; i < 1000; i++) product = product * (numbers[i] + 1) % PRIME * product % modulus;
    return product;
  }

  public long collatz() {
    long steps = 0;
    for (int start = 1; start < 500; start++) {
      for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    }
    return steps;
  }

  public long greatestDivisors() {
    long sum = 0;
    for (int i = 0; i < 1000; i++) {
      int a = numbers[i];
      for (int b = numbers[i + 1]; b != 0; ) {
        int rest = a % b;
        a = b;
        b = rest;
      }
      sum += a;
    }
    return sum;
  }

  public long histogram() {
    int[] counts = new int[256];
    for (byte each : bytes) counts[each & 0xff]++;
    return counts['e'];
  }

  public long bitTricks() {
    long sum = 0;
    for (int i = 0; i < 1000; i++) {
      sum += Integer.reverse(numbers[i]) + Long.reverse(sum) % 2 + Integer.highestOneBit(numbers[i]);
    }
    return sum;
  }

  public long mandelbrot() {
    long steps = 0;
    for (double startX = -2; startX < 1; startX += 0.01) {
      double x = 0;
      double y = 0;
      for (int i = 0; i < 50 && x * x + y * y < 4; i++, steps++) {
        double nextX = x * x - y * y + startX;
        y = 2 * x * y + 0.3;
        x = nextX;
      }
    }
    return steps;
  }

  public long distances() {
    double sum = 0;
    for (int i = 1; i < reals.length; i++) sum += Math.hypot(reals[i], reals[i - 1]);
    return (long) sum;
  }

  public long gaussians() {
    var random = new Random(1);
    int positive = 0;
    for (int i = 0; i < 1000; i++) positive += random.nextGaussian() > 99 ? 1 : 0;
    return positive;
  }

  public long bytecodeLoop() {
    long accumulator = 1;
    for (byte operation : bytes) {
      switch (operation & 7) {
        case 0 -> accumulator += 3;
        case 1 -> accumulator ^= operation;
        case 2 -> accumulator *= 5;
        case 3 -> accumulator >>>= 1;
        case 4 -> accumulator = -accumulator;
        case 5 -> accumulator |= 16;
        default -> accumulator--;
      }
    }
    return accumulator;
  }
}
