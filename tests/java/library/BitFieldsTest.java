// releases: 21 25
import java.util.Random;
import support.Check;

public class BitFieldsTest {
  public static void main(String[] args) {
    Random random = new Random(1);
    for (int round = 0; round < 10_000; round++) {
      long[] masks = {random.nextLong(), random.nextLong() & random.nextLong(), 0, -1};
      bitsMoveAsSpecified(random.nextLong(), masks[round % masks.length]);
    }
  }

  static void bitsMoveAsSpecified(long bits, long mask) {
    long compressed = 0;
    long expanded = 0;
    for (int place = 0, count = 0; place < Long.SIZE; place++) {
      if ((mask >>> place & 1) == 0) continue;
      compressed |= (bits >>> place & 1) << count;
      expanded |= (bits >>> count & 1) << place;
      count++;
    }
    Check.equal(compressed, Long.compress(bits, mask));
    Check.equal(expanded, Long.expand(bits, mask));
    long lowCompressed = compressed & (1L << Integer.bitCount((int) mask)) - 1;
    Check.equal((int) lowCompressed, Integer.compress((int) bits, (int) mask));
    Check.equal((int) expanded, Integer.expand((int) bits, (int) mask));
  }
}
