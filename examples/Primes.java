import java.util.BitSet;

/** Counts primes with the sieve of Eratosthenes. Run it as `java Primes.java [LIMIT]`. */
public class Primes {
  public static void main(String[] args) {
    int limit = args.length > 0 ? Integer.parseInt(args[0]) : 10_000_000;
    BitSet composite = new BitSet(limit);
    int count = 0;
    for (int n = 2; n < limit; n = composite.nextClearBit(n + 1)) {
      count++;
      for (long multiple = (long) n * n; multiple < limit; multiple += n) {
        composite.set((int) multiple);
      }
    }
    String vm = System.getProperty("java.vm.name");
    System.out.printf("%d primes below %d, counted by %s%n", count, limit, vm);
  }
}
