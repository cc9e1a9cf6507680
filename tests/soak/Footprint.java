import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.Map;
import support.Check;
import support.Memory;

/** What the VM holds, and whether that grows from one period of steady work to the next. */
class Footprint {
  /** Each says how much more, in percent, the later period may have at its peak and its end. */
  enum Measure {
    RESIDENT_KB(10, 10),
    HEAP_KB(Integer.MAX_VALUE, 5),
    CLASSES(20, 2),
    METASPACE_KB(20, 5),
    CODE_KB(20, 15);

    final int peakGrowth;
    final int keptGrowth;

    Measure(int peakGrowth, int keptGrowth) {
      this.peakGrowth = peakGrowth;
      this.keptGrowth = keptGrowth;
    }

    long read() throws IOException {
      return switch (this) {
        case RESIDENT_KB -> Memory.resident() / 1024;
        case HEAP_KB -> ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
        case CLASSES -> ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
        case METASPACE_KB -> poolKilobytes("Metaspace");
        case CODE_KB -> poolKilobytes("Code");
      };
    }
  }

  /**
   * The peaks show whether the collector frees memory by itself. The least that is kept after a
   * full collection shows a leak that is too small to move them.
   */
  static class Period {
    private final Map<Measure, Long> peak = new EnumMap<>(Measure.class);
    private final Map<Measure, Long> kept = new EnumMap<>(Measure.class);

    void sample() throws IOException {
      measure().forEach((measure, amount) -> peak.merge(measure, amount, Math::max));
    }

    void collectAndSample() throws IOException {
      System.gc();
      measure().forEach((measure, amount) -> kept.merge(measure, amount, Math::min));
    }
  }

  static void checkFlat(Period earlier, Period later) {
    boolean flat = true;
    for (Measure each : Measure.values()) {
      flat &= isFlat(each + " peak", earlier.peak.get(each), later.peak.get(each), each.peakGrowth);
      flat &= isFlat(each + " kept", earlier.kept.get(each), later.kept.get(each), each.keptGrowth);
    }
    Check.that(flat, "memory stays flat");
  }

  private static boolean isFlat(String title, long before, long after, int percent) {
    boolean flat = (after - before) * 100 <= before * percent;
    System.out.printf("%17s %8d -> %8d%s%n", title, before, after, flat ? "" : " GROWS");
    return flat;
  }

  /** Also adds a line to footprint.log, which shows the shape of any growth. */
  private static Map<Measure, Long> measure() throws IOException {
    Map<Measure, Long> amounts = new EnumMap<>(Measure.class);
    for (Measure measure : Measure.values()) amounts.put(measure, measure.read());
    Files.writeString(Path.of("footprint.log"), amounts + "\n", StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    return amounts;
  }

  private static long poolKilobytes(String namePrefix) {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getName().startsWith(namePrefix))
        .mapToLong(pool -> pool.getUsage().getUsed() / 1024)
        .reduce(Long::sum)
        .orElseThrow();
  }
}
