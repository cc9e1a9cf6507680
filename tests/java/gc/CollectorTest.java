// modes: default
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import support.Check;
import support.Child;

/** Each flag runs the collector that it names, as the log and the beans show. */
public class CollectorTest {
  static final String SIZES = "\\d+M->\\d+M\\(\\d+M\\) \\d+\\.\\d{3}ms";

  public static void main(String[] args) throws Exception {
    stopTheWorldCollectorsCopyAndCompact();
    cmsMarksAndSweepsConcurrently();
    cmsFallsBackToCompactionWhenPromotionFails();
    g1MarksConcurrentlyAndThenEvacuatesOldRegions();
    g1SurvivesEvacuationFailure();
    g1FreesHumongousArraysInYoungPauses();
    tenuringDistributionIsLogged();
    parallelPromotesAtOnceWhatKeepsSurvivingUnlessTuned();
    theHeapKeepsItsInitialSizeWhenTheYoungGenerationShrinks();
    g1KeepsTheYoungSizeThatIsGiven();
  }

  static void stopTheWorldCollectorsCopyAndCompact() throws Exception {
    String young = "GC\\(\\d+\\) Pause Young \\(Allocation Failure\\) " + SIZES;
    String full = "GC\\(\\d+\\) Pause Full \\(Allocation Failure\\) " + SIZES;
    matches(churn("-XX:+UseSerialGC"), young, full, "DefNew: ", "Copy", "Tenured Gen");
    matches(churn("-XX:+UseParNewGC"), young, full, "ParNew: ", "MarkSweepCompact");
    matches(churn("-XX:+UseParallelGC"), young, full, "ParOldGen: ", "PS Scavenge", "PS Old Gen");
  }

  static void cmsMarksAndSweepsConcurrently() throws Exception {
    String log = churnUntil(List.of("-XX:+UseConcMarkSweepGC", "-XX:+CMSScavengeBeforeRemark"),
        "Pause Initial Mark " + SIZES, "Concurrent Mark \\d", "Pause Young \\(CMS Final Remark\\)",
        "Pause Remark " + SIZES, "Concurrent Sweep \\d");
    matches(log, "ConcurrentMarkSweep", "CMS Old Gen");
  }

  static void cmsFallsBackToCompactionWhenPromotionFails() throws Exception {
    matches(churn("-XX:+UseConcMarkSweepGC", "-XX:StressPromotionFailure=5"),
        "Promotion failed", "Compaction Phase");
  }

  static void g1MarksConcurrentlyAndThenEvacuatesOldRegions() throws Exception {
    String log = churnUntil(List.of("-XX:+UseG1GC"),
        "Pause Young \\(Normal\\) \\(G1 Evacuation Pause\\) " + SIZES, "\\(Concurrent Start\\)",
        "Pause Remark " + SIZES, "Pause Cleanup " + SIZES, "\\(Mixed\\)");
    matches(log, "G1 Old Gen");
  }

  static void g1SurvivesEvacuationFailure() throws Exception {
    matches(churn("-XX:+UseG1GC", "-XX:StressPromotionFailure=5"), "To-space exhausted");
  }

  static void g1FreesHumongousArraysInYoungPauses() throws Exception {
    Child child = Child.java("-XX:+UseG1GC", "-Xmx32m", "-Xlog:gc", "CollectorTest$Humongous");
    child.expect(0, "(G1 Humongous Allocation)");
    Check.that(!child.output().contains("Pause Full"), "no full collection:\n" + child.output());
  }

  static void tenuringDistributionIsLogged() throws Exception {
    matches(churn("-XX:+UseSerialGC", "-XX:+PrintTenuringDistribution"),
        "Desired survivor size \\d+ bytes, new threshold \\d+ \\(max threshold 15\\)",
        "- age +1: +\\d+ bytes, +\\d+ total");
  }

  static void parallelPromotesAtOnceWhatKeepsSurvivingUnlessTuned() throws Exception {
    Check.that(adaptsWith("-XX:+UseAdaptiveSizePolicy"), "adapts");
    Check.that(!adaptsWith("-XX:-UseAdaptiveSizePolicy"), "does not adapt if told not to");
    Check.that(!adaptsWith("-Xmn4m"), "does not adapt with -Xmn");
  }

  static boolean adaptsWith(String flag) throws Exception {
    Child child = Child.java("-XX:+UseParallelGC", "-Xms8m", "-XX:MaxNewSize=4m", flag,
        "-Xlog:gc+age=debug", "CollectorTest$Hoard");
    return child.expect(0).output().contains("new threshold 0");
  }

  // Every collection is far below this goal, so the young generation shrinks.
  static void theHeapKeepsItsInitialSizeWhenTheYoungGenerationShrinks() throws Exception {
    Child.java("-Xms24m", "-XX:GCTimeRatio=0", "CollectorTest$Shrink").expect(0, "23 MB in total");
  }

  // Of the eight regions, the survivors take one. A cycle is due whenever none is running.
  static void g1KeepsTheYoungSizeThatIsGiven() throws Exception {
    Child child = Child.java("-XX:+UseG1GC", "-Xmx1g", "-Xmn8m", "-Xlog:gc+heap",
        "-XX:InitiatingHeapOccupancyPercent=0", "CollectorTest$Churn");
    String log = child.expect(0, "Eden regions").output();
    Check.that(!Pattern.compile("Eden regions: .*\\([0-6]\\)").matcher(log).find(), log);
  }

  static ProcessBuilder churnCommand(String... flags) {
    ProcessBuilder command = Child.javaCommand(flags);
    command.command().addAll(List.of("-Xms40m", "-Xmx40m", "-Xmn4m", "-Xlog:gc*", "CollectorTest$Churn"));
    return command;
  }

  static String churn(String... flags) throws Exception {
    return Child.run(churnCommand(flags)).expect(0).output();
  }

  /** A concurrent cycle may lose its race with the program, so this goes on until one has won. */
  static String churnUntil(List<String> flags, String... patterns) throws Exception {
    ProcessBuilder command = churnCommand(flags.toArray(String[]::new));
    command.command().add("until told");
    Process child = command.redirectErrorStream(true).start();
    List<Pattern> missing = new ArrayList<>(Stream.of(patterns).map(Pattern::compile).toList());
    StringBuilder log = new StringBuilder();
    for (String line : (Iterable<String>) child.inputReader().lines()::iterator) {
      log.append(line).append('\n');
      boolean isNews = missing.removeIf(pattern -> pattern.matcher(line).find());
      if (isNews && missing.isEmpty()) child.outputWriter().append('\n').flush();
    }
    return new Child(child.waitFor(), log.toString()).expect(0).output();
  }

  static void matches(String log, String... patterns) {
    for (String pattern : patterns) {
      Check.that(Pattern.compile(pattern).matcher(log).find(), pattern + " is in:\n" + log);
    }
  }

  /** Keeps about 8 MB alive, and replaces it in an order that leaves old regions half empty. */
  static class Churn {
    public static void main(String[] args) throws Exception {
      byte[][] kept = new byte[8000][];
      Random random = new Random(1);
      do {
        for (int i = 0; i < 120_000; i++) {
          kept[random.nextInt(kept.length)] = new byte[1000];
          // Gives a concurrent cycle a chance, however few processors there are.
          if (i % 2000 == 0) Thread.sleep(3);
        }
      } while (args.length > 0 && System.in.available() == 0);
      for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
        if (bean.getCollectionCount() > 0) System.out.println(bean.getName());
      }
      for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
        System.out.println(pool.getName());
      }
    }
  }

  static class Hoard {
    public static void main(String[] args) {
      byte[][] kept = new byte[20_000][];
      for (int i = 0; i < kept.length; i++) kept[i] = new byte[1000];
    }
  }

  static class Shrink {
    public static void main(String[] args) {
      MemoryPoolMXBean eden = ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getName().contains("Eden")).findAny().orElseThrow();
      while (eden.getUsage().getCommitted() > 4 << 20) Humongous.latest = new byte[10_000];
      // Less one survivor space.
      System.out.println((Runtime.getRuntime().totalMemory() >> 20) + " MB in total");
    }
  }

  static class Humongous {
    static byte[] latest;

    public static void main(String[] args) {
      for (int i = 0; i < 50; i++) latest = new byte[3 << 20];
    }
  }
}
