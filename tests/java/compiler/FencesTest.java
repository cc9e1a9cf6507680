// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// modes: default
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;

/** Volatile stores keep their order with later loads, though some of their fences are dropped. */
public class FencesTest {
  static final int ROUNDS = 200_000;

  static final class Flags {
    volatile int round;
    volatile int first, second, spare;

    Flags(int round) {
      this.round = round;
    }
  }

  static final Flags[] FLAGS = new Flags[ROUNDS];
  static final AtomicInteger READY = new AtomicInteger();

  public static void main(String[] args) throws InterruptedException {
    ofTwoThreadsThatRaiseFlagsOneSeesTheOthers();
  }

  static int raiseFirst(Flags flags) {
    flags.spare = 1;
    flags.first = flags.round;
    return flags.second;
  }

  static int raiseSecond(Flags flags) {
    flags.second = 1;
    flags.spare = 2;
    return flags.first;
  }

  static void race(int[] seen, boolean isFirst) {
    READY.incrementAndGet();
    while (READY.get() < 2) Thread.yield();
    for (int i = 0; i < ROUNDS; i++) {
      seen[i] = isFirst ? raiseFirst(FLAGS[i]) : raiseSecond(FLAGS[i]);
    }
  }

  static void ofTwoThreadsThatRaiseFlagsOneSeesTheOthers() throws InterruptedException {
    for (int i = 0; i < ROUNDS; i++) FLAGS[i] = new Flags(i + 1);
    int[] seenByFirst = new int[ROUNDS];
    int[] seenBySecond = new int[ROUNDS];
    Thread other = new Thread(() -> race(seenBySecond, false));
    other.start();
    race(seenByFirst, true);
    other.join();
    for (int i = 0; i < ROUNDS; i++) {
      Check.equal(i + 1, FLAGS[i].first);
      Check.that(seenByFirst[i] != 0 || seenBySecond[i] != 0, "one of them sees the other's flag");
    }
  }
}
