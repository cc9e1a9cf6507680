// modes: default
import java.io.FileOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import support.Check;
import support.Child;

/** What the system refuses gives a Java error or a clear message, and never a crash. */
public class RefusalsTest {
  static final List<String> CLEAR_MESSAGES = List.of("OutOfMemoryError", "Could not reserve",
      "Failed to start", "insufficient memory");
  static final Path LIBRARY = Path.of(System.getProperty("java.library.path"), "libRefusals.so");
  static final Path SIGN_OF_REFUSAL = Path.of("refused");

  public static void main(String[] args) throws Exception {
    refuseEachInTurn("REFUSE_THREADS_AFTER");
    refuseEachInTurn("REFUSE_MAPPINGS_AFTER");
    compilerAndCollectorDoWithFewerThreads();
    defaultHeapFitsAnAddressSpaceLimit();
    tooSmallAnAddressSpaceIsNamed();
    closedStreamsReceiveNoFile();
  }

  /** Goes on until the program gets all that it needs. */
  static void refuseEachInTurn(String variable) throws Exception {
    for (int allowed = 0; allowed < 100; allowed++) {
      boolean hasFinished = endsWell(Child.run(refusing(variable, allowed)));
      boolean wasRefused = Files.deleteIfExists(SIGN_OF_REFUSAL);
      Check.that(wasRefused || (hasFinished && allowed > 0), variable + " refuses something");
      if (hasFinished) return;
    }
    Check.that(false, variable + " never lets the program finish");
  }

  /** Refuses one thread a run, each in turn. Only the want of a Java thread may end the program. */
  static void compilerAndCollectorDoWithFewerThreads() throws Exception {
    int survived = 0;
    // The first thread is the launcher's.
    for (int allowed = 1; allowed < 100; allowed++) {
      ProcessBuilder command = refusing("REFUSE_THREADS_AFTER", allowed);
      // With the cache, the program might need no compiler.
      command.command().addAll(1, List.of("-Xshare:off", "-Xbatch", "-XX:ParallelGCThreads=4"));
      command.environment().put("REFUSE_ONLY_ONE", "");
      Child child = Child.run(command);
      boolean hasFinished = endsWell(child);
      if (!hasFinished) child.expect(1, "unable to create native thread");
      if (!Files.deleteIfExists(SIGN_OF_REFUSAL)) break;
      if (hasFinished) survived++;
    }
    Check.that(survived > 0, "the program finishes without one of the VM's own threads");
  }

  static ProcessBuilder refusing(String variable, int allowed) throws Exception {
    ProcessBuilder command = Child.javaCommand("-Xmx64m", "RefusalsTest$Busy");
    command.environment().put(variable, Integer.toString(allowed));
    return Child.preloading(LIBRARY, command);
  }

  static boolean endsWell(Child child) {
    if (child.status() == 0 && child.output().contains("done")) return true;
    Check.that(child.status() == 1 && CLEAR_MESSAGES.stream().anyMatch(child.output()::contains),
        "status " + child.status() + " after:\n" + child.output());
    return false;
  }

  static void defaultHeapFitsAnAddressSpaceLimit() throws Exception {
    inShell("ulimit -v 3000000; exec \"$@\"", "RefusalsTest$Busy").expect(0, "done");
  }

  static void tooSmallAnAddressSpaceIsNamed() throws Exception {
    inShell("ulimit -v 3000000; exec \"$@\"", "-Xmx4g", "RefusalsTest$Busy")
        .expect(1, "Could not reserve enough space for 4194304KB object heap");
  }

  static void closedStreamsReceiveNoFile() throws Exception {
    inShell("exec \"$@\" <&- >&- 2>&-", "-Xlog:gc:file=gc.log", "RefusalsTest$Printer").expect(0);
    Check.equal("true true", Files.readString(Path.of("failed.txt")));
    Check.that(!Files.readString(Path.of("gc.log")).contains("printed"), "the log has only its own");
  }

  static Child inShell(String script, String... arguments) throws Exception {
    ProcessBuilder command = Child.javaCommand(arguments);
    command.command().addAll(0, List.of("sh", "-c", script, "sh"));
    return Child.run(command);
  }

  /** Needs a compiler, the collector's workers and a thread of its own. */
  static class Busy {
    public static void main(String[] args) throws Exception {
      List<String> kept = new ArrayList<>();
      for (int i = 0; i < 200_000; i++) kept.add("item" + i);
      System.gc();
      Thread thread = new Thread(() -> System.out.println("done"));
      thread.start();
      thread.join();
    }
  }

  static class Printer {
    public static void main(String[] args) throws Exception {
      try (var file = new FileOutputStream("failed.txt")) {
        System.out.println("printed");
        System.err.println("printed");
        file.write((System.out.checkError() + " " + System.err.checkError()).getBytes());
      }
    }
  }
}
