// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// modes: default comp
import java.util.Arrays;
import support.Check;

/** Each method is optimised on tame arguments, and then given ones that its loop did not expect. */
public class LoopsTest {
  static final int WARM_UP = 500;

  int total;

  public static void main(String[] args) throws InterruptedException {
    storesBeforeABadIndexAreMade();
    aLoopThatNeverRunsChecksNothing();
    unrolledLoopsRunEachIterationOnce();
    aDoubledLoopLeavesByEitherCopy();
    aCounterMayWrapAround();
    aFieldInARegisterSeesStoresThroughAnAlias();
    bothCopiesOfAnUnswitchedLoopGiveTheirValues();
    aPeeledLoopThrowsInItsFirstIteration();
    aLoopInStripsRunsEachIterationOnce();
    shortLoopsKeepTheirExitsAndHandlers();
    aStoreBeforeAThrowIsMade();
    aLoopThatWrapsForEverLetsTheWorldStop();
    aLoopThatOnlyCountsLeavesItsLastValues();
  }

  static void fill(int[] array, int from, int to) {
    for (int i = from; i < to; i++) array[2 * i + 1] = i + 1;
  }

  static void storesBeforeABadIndexAreMade() {
    for (int i = 0; i < WARM_UP; i++) fill(new int[100], 0, 50);
    int[] array = new int[5];
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> fill(array, 0, 3));
    Check.equal(new int[] {0, 1, 0, 2, 0}, array);
  }

  static int skipLetters(String text, int from) {
    int i = from;
    while (text.charAt(i) != ' ') i++;
    return i;
  }

  static void aDoubledLoopLeavesByEitherCopy() {
    String word = "x".repeat(99);
    for (int i = 0; i < WARM_UP; i++) Check.equal(99, skipLetters(word + " ", i % 9));
    for (int from = 90; from <= 99; from++) Check.equal(99, skipLetters(word + " ", from));
    Check.thrown(StringIndexOutOfBoundsException.class, () -> skipLetters(word, 0));
    Check.thrown(StringIndexOutOfBoundsException.class, () -> skipLetters(word, -1));
  }

  static int countUp(int from, int to) {
    int total = 0;
    for (int i = from; i < to; i++) total += 3;
    return total;
  }

  static int countDown(int from) {
    int i = from;
    while (i >= -5) i -= 11;
    return i;
  }

  static void aLoopThatOnlyCountsLeavesItsLastValues() {
    for (int i = 0; i < WARM_UP; i++) {
      Check.equal(3 * Math.max(i - 20, 0), countUp(20, i));
      Check.equal(i < 5 ? i - 10 : (i - 5) % 11 - 16, countDown(i - 10));
    }
    Check.equal(-3, countUp(Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  static int sum(int[] array, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += array[i];
    return sum;
  }

  static void aLoopThatNeverRunsChecksNothing() {
    for (int i = 0; i < WARM_UP; i++) sum(new int[50], 50);
    Check.equal(0, sum(null, 0));
    Check.equal(0, sum(new int[0], Integer.MIN_VALUE));
  }

  static int sumDownwards(int[] array, int first, int last) {
    int sum = 0;
    for (int i = first; i >= last; i -= 3) sum += array[i];
    return sum;
  }

  static void unrolledLoopsRunEachIterationOnce() {
    int[] ones = new int[300];
    Arrays.fill(ones, 1);
    for (int i = 0; i < WARM_UP; i++) Check.equal(100, sumDownwards(ones, 299, 0));
    for (int first = 0; first < 60; first++) {
      Check.equal(first / 3 + 1, sumDownwards(ones, first, 0));
    }
    Check.equal(0, sumDownwards(ones, Integer.MAX_VALUE - 1, Integer.MAX_VALUE));
  }

  static void markUpTo(int[] array, int base, int last) {
    for (int i = base; i <= last; i += 2) array[i - base]++;
  }

  static void aCounterMayWrapAround() {
    for (int i = 0; i < WARM_UP; i++) markUpTo(new int[60], 10, 69);
    int[] array = new int[8];
    int last = Integer.MAX_VALUE;
    Check.thrown(ArrayIndexOutOfBoundsException.class, () -> markUpTo(array, last - 2, last));
    Check.equal(new int[] {1, 0, 1, 0, 1, 0, 1, 0}, array);
  }

  static void addToBoth(LoopsTest first, LoopsTest second) {
    for (int i = 0; i < 20; i++) {
      first.total += 1;
      if (i % 2 == 0) second.total += 100;
    }
  }

  static void aFieldInARegisterSeesStoresThroughAnAlias() {
    for (int i = 0; i < WARM_UP; i++) addToBoth(new LoopsTest(), new LoopsTest());
    LoopsTest same = new LoopsTest();
    addToBoth(same, same);
    Check.equal(1020, same.total);
  }

  static int sumUntil(int[] array, boolean negates, int stop) {
    int sum = 0;
    int i = 0;
    for (; i < array.length; i++) {
      sum += negates ? -array[i] : array[i];
      if (sum == stop) break;
    }
    return 1000 * i + sum;
  }

  static void bothCopiesOfAnUnswitchedLoopGiveTheirValues() {
    int[] ones = new int[40];
    Arrays.fill(ones, 1);
    for (int i = 0; i < WARM_UP; i++) {
      Check.equal(29_030, sumUntil(ones, false, 30));
      Check.equal(39_960, sumUntil(ones, true, 30));
      Check.equal(19_000 - 20, sumUntil(ones, true, -20));
    }
  }

  static int multiply(LoopsTest factor, int count) {
    int product = 1;
    for (int i = 0; i < count; i++) product = 3 * product + factor.total;
    return product;
  }

  static void aPeeledLoopThrowsInItsFirstIteration() {
    for (int i = 0; i < 4 * WARM_UP; i++) {
      Check.equal(59_049, multiply(new LoopsTest(), 10));
      if (i > WARM_UP && i % 10 == 0) Check.equal(1, multiply(null, 0));
    }
    Check.thrown(NullPointerException.class, () -> multiply(null, 1));
  }

  static long sumRange(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i += 3) sum += i ^ sum >> 40;
    return sum;
  }

  static long countDown(int from, int to) {
    long count = 0;
    for (int i = from; i >= to; i--) count++;
    return count;
  }

  static void aLoopInStripsRunsEachIterationOnce() {
    for (int i = 0; i < WARM_UP; i++) Check.equal(135L, sumRange(0, 30));
    for (int i = 0; i < 20; i++) {
      Check.equal(14_999_850_000L, sumRange(0, 300_000));
      Check.equal(200_000L, countDown(Integer.MIN_VALUE + 200_000, Integer.MIN_VALUE + 1));
      Check.equal(65_537L, countDown(65_536, 0));
      Check.equal(0L, countDown(Integer.MIN_VALUE, 0));
    }
  }

  static int searchGrid(int[] cells, int wanted) {
    int visited = 0;
    rows:
    for (int row = 0; row < 3; row++) {
      for (int column = 0; column <= row; column++) {
        try {
          if (cells[3 * row + column] == wanted) break rows;
          if (cells[3 * row + column] < 0) continue rows;
        } catch (ArrayIndexOutOfBoundsException beyond) {
          visited += 100;
        }
        visited++;
      }
    }
    return visited;
  }

  static void shortLoopsKeepTheirExitsAndHandlers() {
    int[] cells = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (int i = 0; i < WARM_UP; i++) {
      Check.equal(6, searchGrid(cells, 9));
      Check.equal(2, searchGrid(cells, 4));
    }
    Check.equal(4, searchGrid(new int[] {0, 0, 0, -1, 0, 0, 0, 0, 0}, 9));
    Check.equal(306, searchGrid(new int[5], 9));
  }

  static void storeAround(LoopsTest target, int divisor) {
    target.total = 1;
    target.total = 2;
    target.total = 30 / divisor;
  }

  static void aStoreBeforeAThrowIsMade() {
    LoopsTest target = new LoopsTest();
    for (int i = 0; i < WARM_UP; i++) storeAround(target, 3);
    Check.thrown(ArithmeticException.class, () -> storeAround(target, 0));
    Check.equal(2, target.total);
  }

  static int hashRange(int first, int last) {
    int hash = 0;
    for (int i = first; i <= last; i++) hash = 31 * hash + i;
    return hash;
  }

  static void aLoopThatWrapsForEverLetsTheWorldStop() throws InterruptedException {
    for (int i = 0; i < WARM_UP; i++) hashRange(0, 300);
    Thread endless = new Thread(() -> hashRange(Integer.MAX_VALUE - 5, Integer.MAX_VALUE));
    endless.setDaemon(true);
    endless.start();
    Thread.sleep(100);
    System.gc();
    Check.that(endless.isAlive(), "the loop goes on");
  }
}
