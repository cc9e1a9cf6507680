// flags: -Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyIR
// modes: default
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.infra.Blackhole;
import support.Check;

/** Objects that do not escape are not allocated, until a path that was never taken needs them. */
public class RemovedObjectsTest {
  static final int WARM_UP = 2000;

  record Complex(double re, double im) {
    Complex plus(Complex other) {
      return new Complex(re + other.re, im + other.im);
    }
  }

  static final class Holder {
    Object held;
    byte count;
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    valuesInALoopAreNotAllocated();
    nestedObjectsComeBackWithTheirIdentityAndLocks();
    anObjectWithTwoNamesKeepsItsIdentity();
    anObjectIsAllocatedOnlyWhereItEscapes();
    anArgumentIsAllocatedOnlyForARareReceiver();
    anObjectThatEscapedKeepsLaterStores();
    aBoxThatOnlyStatesHoldIsNotAllocated();
    aRemovedBoxComesBackFromItsCache();
    aCycleOfObjectsGoesAndComesBack();
    aShortStreamAllocatesNothing();
    whatABenchmarkGivesToABlackHoleIsAllocated();
    aFinalFieldThatReflectionChangesIsReadAgain();
  }

  static Optional<Complex> stepUnlessOdd(int i) {
    return i % 2 == 0 ? Optional.of(new Complex(1, i)) : Optional.empty();
  }

  static double walk(int steps) {
    Complex position = new Complex(0, 0);
    for (int i = 0; i < steps; i++) {
      Optional<Complex> step = stepUnlessOdd(i);
      if (step.isPresent()) position = position.plus(step.get());
      Integer boxed = 10 * i;
      position = position.plus(new Complex(boxed, 0));
    }
    return position.re();
  }

  static void valuesInALoopAreNotAllocated() {
    for (int i = 0; i < WARM_UP; i++) Check.equal(4365.0, walk(30));
    allocatesUnderAMegabyte(() -> walk(1_000_000));
  }

  static void swallow(Blackhole hole, int count) {
    for (int i = 0; i < count; i++) hole.consume(new Complex(i, i));
  }

  static void whatABenchmarkGivesToABlackHoleIsAllocated() {
    Blackhole hole = new Blackhole();
    for (int i = 0; i < WARM_UP; i++) swallow(hole, 30);
    long allocated = allocationOf(() -> swallow(hole, 100_000));
    Check.that(allocated >= 2_400_000, "allocated " + allocated + " bytes");
  }

  static long allocationOf(Runnable work) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  static void allocatesUnderAMegabyte(Runnable work) {
    long allocated = allocationOf(work);
    Check.that(allocated < 1_000_000, "allocated " + allocated + " bytes");
  }

  static Holder nest(int count, boolean escapes) {
    Holder outer = new Holder();
    long[] inner = {count, 7};
    outer.held = new Object[] {inner, inner};
    synchronized (outer) {
      outer.count += count;
      if (!escapes) return null;
      Check.that(Thread.holdsLock(outer), "the removed lock is taken after all");
    }
    return outer;
  }

  static void nestedObjectsComeBackWithTheirIdentityAndLocks() {
    for (int i = 0; i < WARM_UP; i++) nest(i, false);
    Holder outer = nest(300, true);
    Object[] pair = (Object[]) outer.held;
    Check.equal((byte) 300, outer.count);
    Check.same(pair[0], pair[1]);
    Check.equal(new long[] {300, 7}, pair[0]);
    Check.that(!Thread.holdsLock(outer), "the lock is released");
  }

  static boolean isStillFirst(int steps, boolean asks) {
    Complex first = new Complex(0, 0);
    Complex current = first;
    for (int i = 0; i < steps; i++) current = current.plus(first);
    return asks && current == first;
  }

  static void anObjectWithTwoNamesKeepsItsIdentity() {
    for (int i = 0; i < WARM_UP; i++) isStillFirst(i % 3, false);
    Check.that(isStillFirst(0, true), "an object is the same as itself");
  }

  static Holder last = new Holder();

  static void keepEvery(int period, int steps) {
    for (int i = 1; i <= steps; i++) {
      Holder holder = new Holder();
      holder.held = new int[] {i};
      holder.count = (byte) i;
      if (i % period == 0) last = holder;
    }
  }

  interface Reader {
    double read(Complex number);
  }

  static final Reader USUAL = Complex::re;
  static final Reader[] RARE = {Complex::im, number -> -number.re, number -> 2 * number.im};

  static double readAll(Reader[] readers, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += readers[i % readers.length].read(new Complex(1, 2));
    return sum;
  }

  static void anArgumentIsAllocatedOnlyForARareReceiver() {
    Reader[] readers = new Reader[300];
    Arrays.setAll(readers, i -> i < RARE.length ? RARE[i] : USUAL);
    for (int i = 0; i < WARM_UP; i++) Check.equal(297.0 + 2 - 1 + 4, readAll(readers, 300));
    allocatesUnderAMegabyte(() -> readAll(readers, 1_000_000));
  }

  static void anObjectIsAllocatedOnlyWhereItEscapes() {
    for (int i = 0; i < WARM_UP; i++) keepEvery(10, 30);
    allocatesUnderAMegabyte(() -> keepEvery(999, 1_000_000));
    Check.equal(new int[] {999_999}, last.held);
    Check.equal((byte) 999_999, last.count);
  }

  static int publishAndCount(boolean publishes) {
    Holder holder = new Holder();
    if (publishes) last = holder;
    holder.count += 5;
    return holder.count;
  }

  static void anObjectThatEscapedKeepsLaterStores() {
    for (int i = 0; i < WARM_UP; i++) {
      Check.equal(5, publishAndCount(i % 10 == 0));
      Check.equal((byte) 5, last.count);
    }
  }

  static Object[] sumBoxed(int[] values, int rounds, boolean asks) {
    Long sum = 0L;
    Character letter = 'a';
    for (int i = 0; i < rounds; i++) {
      sum += values[i % values.length];
      letter = (char) (10 * i);
    }
    return asks ? new Object[] {sum, letter} : null;
  }

  static void aBoxThatOnlyStatesHoldIsNotAllocated() {
    int[] values = {10, 20, 30};
    for (int i = 0; i < WARM_UP; i++) sumBoxed(values, 20, false);
    allocatesUnderAMegabyte(() -> sumBoxed(values, 1_000_000, false));
  }

  static void aRemovedBoxComesBackFromItsCache() {
    Object[] small = sumBoxed(new int[] {-10}, 10, true);
    Check.same(Long.valueOf(-100), small[0]);
    Check.same(Character.valueOf((char) 90), small[1]);
    Object[] large = sumBoxed(new int[] {1}, 1000, true);
    Check.equal(new Object[] {1000L, (char) 9990}, large);
  }

  static Holder ring(int count, boolean escapes) {
    Holder first = new Holder();
    Holder second = new Holder();
    first.held = second;
    second.held = first;
    for (int each : new int[] {count, 2}) second.count += each;
    return escapes ? first : null;
  }

  static void aCycleOfObjectsGoesAndComesBack() {
    Runnable rings = () -> {
      for (int i = 0; i < 100_000; i++) ring(i, false);
    };
    rings.run();
    allocatesUnderAMegabyte(rings);
    Holder first = ring(40, true);
    Holder second = (Holder) first.held;
    Check.same(first, second.held);
    Check.equal((byte) 42, second.count);
  }

  static int longestPlusOne(List<String> words) {
    return words.stream().mapToInt(String::length).map(length -> length + 1).max().orElse(0);
  }

  static void aShortStreamAllocatesNothing() {
    List<String> words = List.of("a", "few", "words");
    Runnable streams = () -> {
      for (int i = 0; i < 50_000; i++) Check.that(longestPlusOne(words) == 6, "five and one");
    };
    streams.run();
    allocatesUnderAMegabyte(streams);
  }

  static final class Sealed {
    final Object content;

    Sealed(Object content) {
      this.content = content;
    }
  }

  static Object replacement;

  static void tamper(Sealed sealed, Field field) throws IllegalAccessException {
    synchronized (field) {
      field.set(sealed, replacement == null ? field.get(sealed) : replacement);
    }
  }

  static Object sealAndOpen(Field field) throws IllegalAccessException {
    Sealed sealed = new Sealed(new Holder());
    tamper(sealed, field);
    return sealed.content;
  }

  static void aFinalFieldThatReflectionChangesIsReadAgain() throws ReflectiveOperationException {
    Field field = Sealed.class.getDeclaredField("content");
    field.setAccessible(true);
    for (int i = 0; i < WARM_UP; i++) Check.that(sealAndOpen(field) instanceof Holder, "unchanged");
    replacement = "changed";
    Check.equal("changed", sealAndOpen(field));
  }
}
