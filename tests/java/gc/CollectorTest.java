// modes: default
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.regex.Pattern;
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
  }

  static void stopTheWorldCollectorsCopyAndCompact() throws Exception {
    String young = "GC\\(\\d+\\) Pause Young \\(Allocation Failure\\) " + SIZES;
    String full = "GC\\(\\d+\\) Pause Full \\(Allocation Failure\\) " + SIZES;
    matches(churn("-XX:+UseSerialGC"), young, full, "DefNew: ", "Copy", "Tenured Gen");
    matches(churn("-XX:+UseParNewGC"), young, full, "ParNew: ", "MarkSweepCompact");
    matches(churn("-XX:+UseParallelGC"), young, full, "ParOldGen: ", "PS Scavenge", "PS Old Gen");
  }

  static void cmsMarksAndSweepsConcurrently() throws Exception {
    matches(churn("-XX:+UseConcMarkSweepGC", "-XX:+CMSScavengeBeforeRemark"),
        "Pause Initial Mark " + SIZES, "Concurrent Mark \\d", "Pause Young \\(CMS Final Remark\\)",
        "Pause Remark " + SIZES, "Concurrent Sweep \\d", "ConcurrentMarkSweep", "CMS Old Gen");
  }

  static void cmsFallsBackToCompactionWhenPromotionFails() throws Exception {
    matches(churn("-XX:+UseConcMarkSweepGC", "-XX:StressPromotionFailure=5"),
        "Promotion failed", "Compaction Phase");
  }

  static void g1MarksConcurrentlyAndThenEvacuatesOldRegions() throws Exception {
    matches(churn("-XX:+UseG1GC"),
        "Pause Young \\(Normal\\) \\(G1 Evacuation Pause\\) " + SIZES, "\\(Concurrent Start\\)",
        "Pause Remark " + SIZES, "Pause Cleanup " + SIZES, "\\(Mixed\\)", "G1 Old Gen");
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
    for (String flag : new String[] {"-XX:MaxNewSize=4m", "-Xmn4m"}) {
      Child child = Child.java(
          "-XX:+UseParallelGC", "-Xms8m", flag, "-Xlog:gc+age=debug", "CollectorTest$Hoard");
      boolean hasAdapted = child.expect(0).output().contains("new threshold 0");
      Check.equal(!flag.startsWith("-Xmn"), hasAdapted);
    }
  }

  static String churn(String... flags) throws Exception {
    ProcessBuilder command = Child.javaCommand(flags);
    for (String word : "-Xms40m -Xmx40m -Xmn4m -Xlog:gc* CollectorTest$Churn".split(" ")) {
      command.command().add(word);
    }
    return Child.run(command).expect(0).output();
  }

  static void matches(String log, String... patterns) {
    for (String pattern : patterns) {
      Check.that(Pattern.compile(pattern).matcher(log).find(), pattern + " is in:\n" + log);
    }
  }

  /** Keeps about 8 MB alive, and replaces it in an order that leaves old regions half empty. */
  static class Churn {
    public static void main(String[] args) throws InterruptedException {
      byte[][] kept = new byte[8000][];
      java.util.Random random = new java.util.Random(1);
      for (int i = 0; i < 120_000; i++) {
        kept[random.nextInt(kept.length)] = new byte[1000];
        // Leaves a concurrent cycle time to end, however few processors there are.
        if (i % 2000 == 0) Thread.sleep(3);
      }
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

  static class Humongous {
    static byte[] latest;

    public static void main(String[] args) {
      for (int i = 0; i < 50; i++) latest = new byte[3 << 20];
    }
  }
}
