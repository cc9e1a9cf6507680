// needs: org.openjdk.jcstress:jcstress-core:0.16
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcstress.Controls;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.TestExecutor;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.TestInfo;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.runners.TestConfig;
import org.openjdk.jcstress.infra.runners.TestList;
import org.openjdk.jcstress.os.AffinityMode;
import org.openjdk.jcstress.os.OSSupport;
import org.openjdk.jcstress.os.Scheduler;
import org.openjdk.jcstress.os.topology.Topology;
import org.openjdk.jcstress.vm.CompileMode;

/**
 * The memory model: jcstress runs the tests in jcstress/ in each tier under each collector. It needs
 * two idle cores. -Donly=REGEX chooses among those settings, and -Dmillis is each test's time.
 * It also runs any other tests that were compiled with it, unless they have more than two actors.
 * With -Dsample=COUNT, each setting draws that many tests, by -Dseed=NUMBER.
 */
public class Jcstress {
  static final List<String> TIERS = List.of("-Xint", "-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=4");
  static final List<String> COLLECTORS = List.of("Serial", "ParNew", "Parallel", "ConcMarkSweep", "G1");
  /** Compile at once and collect often. The host's VM has neither ParNew nor CMS. */
  static final String COMMON_FLAGS = "-Xbatch -Xmx64m -Xmn4m -XX:InitiatingHeapOccupancyPercent=1"
      + " -XX:CMSInitiatingOccupancyFraction=1 -XX:-RestrictContended -XX:+IgnoreUnrecognizedVMOptions";
  static final int SAMPLE = Integer.getInteger("sample", Integer.MAX_VALUE);
  static final long SEED = Long.getLong("seed", 1);
  static final int CORES = 2;
  static final int ATTEMPTS = 3;
  /** Far more than actors that only took turns on one core could show. */
  static final int ENOUGH_RACES = 100;

  public static void main(String[] args) throws Exception {
    PrintStream out = System.out;
    System.setOut(System.err);
    var options = new Options(new String[] {"-c", String.valueOf(CORES), "-iters", "1", "-hs", "64",
        "-time", System.getProperty("millis", "500")});
    require(options.parse(), "jcstress refused its options");
    OSSupport.init();
    int settings = 0;
    Set<String> tried = new TreeSet<>();
    for (String tier : TIERS) {
      for (String collector : COLLECTORS) {
        String setting = tier + " -XX:+Use" + collector + "GC";
        if (!setting.matches(".*(" + System.getProperty("only", "") + ").*")) continue;
        Set<String> tests = testsFor(setting);
        runUntilActorsRace(tests, setting, options);
        tried.addAll(tests);
        settings++;
      }
    }
    require(settings > 0, "no setting matches");
    out.println("no forbidden outcome of " + tried.size() + " tests in " + settings + " settings");
  }

  static Set<String> testsFor(String setting) {
    List<String> tests = new ArrayList<>(new TreeSet<>(TestList.tests()));
    tests.removeIf(name -> TestList.getInfo(name).threads() > CORES);
    Collections.shuffle(tests, new Random(SEED << 32 ^ setting.hashCode()));
    Set<String> chosen = new TreeSet<>(tests.subList(0, Math.min(SAMPLE, tests.size())));
    for (Class<?> control : Controls.class.getClasses()) chosen.add(control.getCanonicalName());
    return chosen;
  }

  static void runUntilActorsRace(Set<String> tests, String setting, Options options) throws Exception {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Collection<TestResult> results = run(tests, setting, options);
      results.forEach(result -> check(setting, result));
      require(results.size() == tests.size(), "only " + results.size() + " tests ran");
      var forks = resultOf(Controls.ForkNamesItsVm.class, results).getStateKeys();
      require(Set.copyOf(forks).equals(Set.of(Controls.VM)), "the forks ran on " + forks);
      if (resultOf(Controls.PlainStoreMayFollowLoad.class, results).getCount("0, 0") >= ENOUGH_RACES) return;
    }
    throw new AssertionError("the actors never ran at the same time with " + setting);
  }

  /** One fork for each test. jcstress's own launcher would double them, to try biased locking. */
  static Collection<TestResult> run(Set<String> tests, String setting, Options options) throws Exception {
    var scheduler = new Scheduler(Topology.get(), CORES);
    List<String> flags = List.of((COMMON_FLAGS + " " + setting).split(" "));
    List<TestConfig> forks = new ArrayList<>();
    for (String name : tests) {
      TestInfo test = TestList.getInfo(name);
      var placing = scheduler.scheduleClasses(test.threads(), CORES, AffinityMode.LOCAL).get(0);
      forks.add(new TestConfig(options, test, 0, flags, CompileMode.UNIFIED, placing));
    }
    var results = new InProcessCollector();
    new TestExecutor(options.verbosity(), results, scheduler).runAll(forks);
    return results.getTestResults();
  }

  static void check(String setting, TestResult result) {
    var counts = result.getStateKeys().stream().collect(Collectors.toMap(Function.identity(), result::getCount));
    String report = setting + " " + result.getName() + " " + new TreeMap<>(counts);
    System.err.println(report);
    require(result.status() == Status.NORMAL && !result.isEmpty() && result.grading().isPassed,
        report + " " + result.status() + " " + result.getMessages() + result.getVmErr());
  }

  static TestResult resultOf(Class<?> test, Collection<TestResult> results) {
    return results.stream().filter(result -> result.getName().equals(test.getCanonicalName()))
        .findAny().orElseThrow();
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) throw new AssertionError(otherwise);
  }
}
