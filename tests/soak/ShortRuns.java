import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import support.Check;
import support.Child;

/**
 * A thousand short runs on one cache, four at a time, each print what the host's VM prints. They
 * read the cache while others add to it, merge it and evict from it.
 */
public class ShortRuns {
  static final int RUNS = 1000;
  static final int AT_ONCE = 4;
  static final int ARGUMENTS = 3;
  static final Path CACHE = Path.of(System.getenv("BROMO_CACHE_DIR"));

  record Job(Class<?> program, int argument) {
    ProcessBuilder command(String... options) {
      ProcessBuilder builder = Child.toolCommand("java", options);
      builder.command().addAll(List.of(
          "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED",
          "-cp", System.getProperty("java.class.path"), program.getName(), "" + argument));
      return builder;
    }
  }

  record CacheUse(boolean usedCode, boolean saved, boolean evicted) {
    CacheUse(String log) {
      this(log.contains("Using " + CACHE) && log.contains("Used "), log.contains("Saved "),
          log.contains("Evicted "));
    }
  }

  static final Map<Job, String> expectedOutput = new HashMap<>();

  public static void main(String[] args) throws Exception {
    List<CacheUse> uses = runAll();
    long used = uses.stream().filter(CacheUse::usedCode).count();
    long saved = uses.stream().filter(CacheUse::saved).count();
    long evicted = uses.stream().filter(CacheUse::evicted).count();
    System.out.printf("%d runs: %d used saved code, %d saved more, %d evicted others%n",
        uses.size(), used, saved, evicted);
    Check.that(used > RUNS / 2 && saved > RUNS / 10 && evicted > 0, "the runs work the cache");
    try (Stream<Path> files = Files.walk(CACHE)) {
      long count = files.filter(Files::isRegularFile).count();
      Check.that(count < RUNS / 8, "merging leaves few files, not " + count);
    }
  }

  static List<CacheUse> runAll() throws Exception {
    Random random = new Random(1);
    List<Callable<CacheUse>> runs = new ArrayList<>();
    for (int i = 0; i < RUNS; i++) {
      int number = i;
      Class<?> program = ShortPrograms.ALL.get(random.nextInt(ShortPrograms.ALL.size()));
      Job job = new Job(program, random.nextInt(ARGUMENTS));
      if (!expectedOutput.containsKey(job)) expectedOutput.put(job, outputOnTheHost(job));
      // Only a run that writes evicts, and this program always writes.
      boolean evicts = program == ShortPrograms.Edited.class && random.nextInt(10) == 0;
      runs.add(() -> run(job, number, evicts ? "2m" : "1g"));
    }
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    List<Future<CacheUse>> results = pool.invokeAll(runs);
    pool.shutdown();
    List<CacheUse> uses = new ArrayList<>();
    for (Future<CacheUse> result : results) uses.add(result.get());
    return uses;
  }

  /** A home's file {@code release} is a link into the host JDK. */
  static String outputOnTheHost(Job job) throws Exception {
    Path release = Path.of(System.getProperty("java.home"), "release").toRealPath();
    ProcessBuilder builder = job.command("-Dtest.reference=true");
    builder.command().set(0, release.resolveSibling("bin/java").toString());
    return Child.run(builder).expect(0).output();
  }

  /** The log stays if the run fails. G1 has its own barrier, and so its own saved code. */
  static CacheUse run(Job job, int number, String cacheSize) throws Exception {
    Path logFile = Path.of("run" + number + ".log");
    ProcessBuilder builder = job.command(
        "-Drun=" + number,
        number % 3 == 0 ? "-XX:+UseG1GC" : "-XX:-UseG1GC",
        "-XX:MaxCacheSize=" + cacheSize,
        "-Xlog:cache=debug:file=" + logFile + "::filecount=0");
    Child child = Child.run(builder);
    Check.that(child.equals(new Child(0, expectedOutput.get(job))),
        String.join(" ", builder.command()) + " gave " + child);
    String log = Files.readString(logFile);
    Check.that(!log.contains("Ignored"), logFile + " tells of nothing damaged");
    Files.delete(logFile);
    return new CacheUse(log);
  }
}
