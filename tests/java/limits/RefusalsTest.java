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

  public static void main(String[] args) throws Exception {
    refuseEachInTurn("REFUSE_THREADS_AFTER");
    refuseEachInTurn("REFUSE_MAPPINGS_AFTER");
    defaultHeapFitsAnAddressSpaceLimit();
    tooSmallAnAddressSpaceIsNamed();
    closedStreamsReceiveNoFile();
  }

  /** Goes on until the program gets all that it needs. */
  static void refuseEachInTurn(String variable) throws Exception {
    for (int allowed = 0; allowed < 100; allowed++) {
      ProcessBuilder command = Child.javaCommand("-Xmx64m", "RefusalsTest$Busy");
      command.environment().put(variable, Integer.toString(allowed));
      command.environment().put("LD_PRELOAD", System.getProperty("java.library.path") + "/libRefusals.so");
      if (endsWell(Child.run(command))) return;
    }
    Check.that(false, variable + " never lets the program finish");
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
