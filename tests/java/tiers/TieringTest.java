// modes: default
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import support.Check;
import support.Child;

/** What gets compiled, as -XX:+PrintCompilation tells it. */
public class TieringTest {
  public static void main(String[] args) throws Exception {
    hotCodeGoesThroughBothTiers();
    flagsHoldCodeBack();
    xcompCompilesAtTheFirstCall();
    codeThatKeepsTrappingIsReplacedButNotForEver();
    codeIsDisassembledAndNamedForPerf();
  }

  static class Work {
    public static void main(String[] args) {
      System.out.println("sum " + loop() + " pid " + ProcessHandle.current().pid());
    }

    static long loop() {
      long sum = 0;
      for (int i = 0; i < 1_000_000; i++) sum += step(i);
      return sum;
    }

    static int step(int i) {
      return i < 500_000 ? i % 3 : i % 5;
    }
  }

  static String run(String... flags) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-Xbatch", "-XX:+PrintCompilation"));
    arguments.addAll(List.of("-Xshare:off", "-XX:CompileOnly=TieringTest$Work::*"));
    arguments.addAll(List.of(flags));
    arguments.add("TieringTest$Work");
    return Child.java(arguments.toArray(String[]::new)).expect(0, "sum 1499999").output();
  }

  static long count(String log, String pattern) {
    return Pattern.compile(pattern).matcher(log).results().count();
  }

  static long compilations(String log, String level, String method) {
    return count(log, " " + level + " +TieringTest.Work::" + method + " \\(.*bytes of code");
  }

  static void hotCodeGoesThroughBothTiers() throws Exception {
    String log = run();
    for (String method : List.of("step", "loop @ \\d+")) {
      Check.that(compilations(log, "3", method) > 0, method + " is profiled:\n" + log);
      Check.that(compilations(log, "4", method) > 0, method + " is optimised:\n" + log);
    }
    Check.equal(0, compilations(log, ".", "main"));
  }

  static void flagsHoldCodeBack() throws Exception {
    Check.equal(0, compilations(run("-Xint"), ".", ".*"));
    Check.equal(0, compilations(run("-XX:-UseOnStackReplacement"), ".", "loop @ \\d+"));
    Check.equal(0, compilations(run("-XX:CompileCommand=exclude,*::step"), ".", "step"));
    Files.writeString(Path.of("commands"), "# One method\nexclude TieringTest$Work step\n");
    Check.equal(0, compilations(run("-XX:CompileCommandFile=commands"), ".", "step"));
    String quick = run("-XX:TieredStopAtLevel=1");
    Check.equal(1, compilations(quick, "1", "step"));
    Check.equal(0, compilations(quick, "[34]", ".*"));
  }

  static void xcompCompilesAtTheFirstCall() throws Exception {
    Check.equal(1, compilations(run("-Xcomp"), "[13]", "main"));
  }

  static void codeThatKeepsTrappingIsReplacedButNotForEver() throws Exception {
    String log = run("-Xlog:deoptimization");
    Check.that(count(log, "unreached at TieringTest.Work::step") > 0, "it traps:\n" + log);
    Check.that(count(log, "unreached at") < 50, "it stops trapping:\n" + log);
    Check.contains("made not entrant", log);
  }

  static void codeIsDisassembledAndNamedForPerf() throws Exception {
    String log = run("-XX:+PrintAssembly", "-XX:+WritePerfMap");
    Check.contains("mov rbp, rsp", log);
    Path map = Path.of("/tmp/perf-" + log.replaceAll("(?s).* pid (\\d+).*", "$1") + ".map");
    String symbols = Files.readString(map);
    Files.delete(map);
    Check.contains(" TieringTest$Work::step [4]", symbols);
  }
}
