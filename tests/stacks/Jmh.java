// needs: org.openjdk.jmh:jmh-generator-annprocess:1.37
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** JMH forks the VM with its own options, and must not have its work optimised away. */
public class Jmh {
  public static void main(String[] args) throws Exception {
    var options = new OptionsBuilder().forks(1).shouldFailOnError(true)
        .warmupIterations(2).warmupTime(TimeValue.milliseconds(300))
        .measurementIterations(2).measurementTime(TimeValue.milliseconds(300))
        .addProfiler("gc").output("report.txt").build();
    for (RunResult result : new Runner(options).run()) {
      double bytes = result.getSecondaryResults().get("gc.alloc.rate.norm").getScore();
      System.out.println(result.getParams().getBenchmark() + " allocates: " + (bytes > 1));
    }
  }
}
