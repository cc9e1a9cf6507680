import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.function.LongSupplier;

/**
 * Runs measurements of one topic: {@code Survey wall|cpu SECONDS TOPIC MEASUREMENT...}.
 *
 * <p>A topic is a class, and a measurement is one of its public methods, which does a little work
 * and returns a checksum of it. For each, this prints its name, the nanoseconds that a call took in
 * the quickest slice of the time, and the checksum.
 */
public class Survey {
  private static final int SLICES = 6;
  /** A slice in which the VM was still compiling is repeated, up to this many times in all. */
  private static final int EXTRA_SLICES = 4 * SLICES;

  private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

  private final LongSupplier clock;
  private final long sliceNanos;
  private final Object topic;

  private Survey(LongSupplier clock, double seconds, Object topic) {
    this.clock = clock;
    this.sliceNanos = (long) (seconds * 1e9 / SLICES);
    this.topic = topic;
  }

  public static void main(String[] args) throws Exception {
    LongSupplier clock = args[0].equals("cpu") ? Natives::processCpuNanos : System::nanoTime;
    Object topic = Class.forName(args[2]).getConstructor().newInstance();
    var survey = new Survey(clock, Double.parseDouble(args[1]), topic);
    for (int i = 3; i < args.length; i++) survey.measure(topic.getClass().getMethod(args[i]));
    System.exit(0); // Topics leave their threads running.
  }

  private void measure(Method work) throws Exception {
    Object checksum = work.invoke(topic);
    double best = Double.POSITIVE_INFINITY;
    for (int slice = 0, quiet = 0; quiet < SLICES && slice < SLICES + EXTRA_SLICES; slice++) {
      long millisCompiling = COMPILER.getTotalCompilationTime();
      best = Math.min(best, nanosPerCall(work, checksum));
      long nanosCompiling = (COMPILER.getTotalCompilationTime() - millisCompiling) * 1_000_000;
      if (nanosCompiling < sliceNanos / 10) quiet++;
    }
    System.out.println(work.getName() + " " + Math.round(best) + " " + checksum);
  }

  private double nanosPerCall(Method work, Object checksum) throws Exception {
    long start = clock.getAsLong();
    long calls = 0;
    long elapsed;
    do {
      // The batches grow, since reading the clock may cost a system call.
      for (long batch = calls / 8 + 1; batch > 0; batch--, calls++) {
        if (!work.invoke(topic).equals(checksum)) throw new AssertionError(work + " varies");
      }
      elapsed = clock.getAsLong() - start;
    } while (elapsed < sliceNanos);
    return (double) elapsed / calls;
  }
}
