// releases: 21 25
// modes: default stress
// flags: -Djdk.virtualThreadScheduler.parallelism=2
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.Continuation;
import support.Check;
import support.Child;

public class DumpTest {
  static final String PID = "" + ProcessHandle.current().pid();
  static final boolean LISTS_LOCKS = Runtime.version().feature() >= 25;
  static volatile boolean isDone;

  static class Held {
    final byte[] bulk = new byte[20 << 20];
  }

  static void parkHere() {
    Held held = new Held();
    synchronized (held) {
      if (LISTS_LOCKS) parkUntilDone();
    }
    parkUntilDone();
    Check.that(held.bulk.length > 0, "it is live until here");
  }

  static void parkUntilDone() {
    while (!isDone) LockSupport.park(PID);
  }

  static void parkPinned() {
    Continuation.pin();
    parkUntilDone();
    Continuation.unpin();
  }

  public static void main(String[] args) throws Exception {
    Tasks.Task parked = Tasks.start(Thread.ofVirtual().name("parked"), DumpTest::parkHere);
    Tasks.Task mounted = Tasks.start(DumpTest::parkPinned);
    parked.awaitState(Thread.State.WAITING);
    mounted.awaitState(Thread.State.WAITING);

    threadPrintShowsWhatACarrierCarries(mounted.thread());
    dumpToFileShowsUnmountedThreads();
    theExplainerFindsWhatAFrozenFrameHolds();
    aHeapDumpHasWhatAFrozenFrameHolds();

    isDone = true;
    for (Tasks.Task task : new Tasks.Task[] {parked, mounted}) {
      LockSupport.unpark(task.thread());
      task.finish();
    }
  }

  static void threadPrintShowsWhatACarrierCarries(Thread mounted) throws Exception {
    Child.tool("jcmd", PID, "Thread.print")
        .expect(
            0,
            "Carrying virtual thread #" + mounted.threadId() + "\n\tat jdk.internal.vm.Continuation.run(",
            "Mounted virtual thread #" + mounted.threadId(),
            "DumpTest.parkPinned");
  }

  static void dumpToFileShowsUnmountedThreads() throws Exception {
    Path file = Path.of("threads.txt").toAbsolutePath();
    Child.tool("jcmd", PID, "Thread.dump_to_file", file.toString()).expect(0, "Created");
    String dump = Files.readString(file);
    Check.contains("\"parked\" virtual", dump);
    Check.contains("DumpTest.parkHere", dump);
    Check.contains("DumpTest.parkPinned", dump);
    if (!LISTS_LOCKS) return;
    Check.contains("- parking to wait for <java.lang.String@", dump);
    Check.contains("- locked <DumpTest$Held@", dump);
  }

  static void theExplainerFindsWhatAFrozenFrameHolds() throws Exception {
    Child.tool("bromo", "explain", PID).expect(0, "DumpTest$Held");
  }

  static void aHeapDumpHasWhatAFrozenFrameHolds() throws Exception {
    Path file = Path.of("heap.hprof");
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(file.toString(), true);
    String dump = Files.readString(file, StandardCharsets.ISO_8859_1);
    Check.that(dump.length() > 20 << 20, "the bulk is in the dump");
    Check.that(dump.contains("vm_references"), "so is the field that leads to it");
  }
}
