// releases: 21 25
// modes: default
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.ThreadDeathEvent;
import com.sun.jdi.request.ThreadDeathRequest;
import support.Check;
import support.Debugger;

/** One session through JDI with a program that has virtual threads. */
public class DebuggingTest {
  static Debugger debugger;
  static VirtualMachine vm;

  public static void main(String[] args) throws Exception {
    String carriers = "-Djdk.virtualThreadScheduler.parallelism=4";
    try (Debugger session = new Debugger("Debugged", carriers, "includevirtualthreads=y,")) {
      debugger = session;
      vm = session.vm;
      if (Runtime.version().feature() >= 25) aSuspendedContenderHoldsUpNoOther();
      ThreadReference stepped = aBreakpointStopsTheVirtualThread();
      anUnmountedThreadShowsItsVariables();
      aSuspendedThreadStaysStillWhileOthersRun();
      steppingOverASleepStaysInTheThread(stepped);
      ThreadDeathRequest death = session.requests.createThreadDeathRequest();
      death.addThreadFilter(stepped);
      Check.equal(stepped, ((ThreadDeathEvent) session.await(death)).thread());
      session.runToEnd().expect(0, "value 42");
    }
  }

  static ThreadReference threadNamed(String name) {
    return vm.allThreads().stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
  }

  /** The program reaches the next breakpoint only if the other contender gets the lock. */
  static void aSuspendedContenderHoldsUpNoOther() throws Exception {
    debugger.runTo("aboutToRelease");
    threadNamed("first").suspend();
  }

  static ThreadReference aBreakpointStopsTheVirtualThread() throws Exception {
    ThreadReference thread = debugger.runTo("stepThrough");
    Check.that(thread.isVirtual(), "the event names the virtual thread");
    Check.equal("stepped", thread.name());
    Check.equal("jdk.internal.vm.Continuation", thread.frames().getLast().location().declaringType().name());
    return thread;
  }

  static void anUnmountedThreadShowsItsVariables() throws Exception {
    ThreadReference parked = threadNamed("parked");
    Check.equal(ThreadReference.THREAD_STATUS_WAIT, parked.status());
    StackFrame frame =
        parked.frames().stream()
            .filter(each -> each.location().method().name().equals("parkWith"))
            .findAny().orElseThrow();
    Value marker = frame.getValue(frame.visibleVariableByName("marker"));
    Check.equal("marker", ((StringReference) marker).value());
  }

  static Value progress() {
    return debugger.mainClass.getValue(debugger.mainClass.fieldByName("progress"));
  }

  /** Everything but the thread at the breakpoint and the busy one runs meanwhile. */
  static void aSuspendedThreadStaysStillWhileOthersRun() throws Exception {
    ThreadReference busy = threadNamed("busy");
    ThreadReference stepped = threadNamed("stepped");
    busy.suspend();
    stepped.suspend();
    vm.resume();
    Value before = progress();
    Thread.sleep(50);
    Check.equal(before, progress());
    busy.resume();
    while (progress().equals(before)) Thread.sleep(1);
    vm.suspend();
    stepped.resume();
  }

  static void steppingOverASleepStaysInTheThread(ThreadReference thread) throws Exception {
    int firstLine = thread.frame(0).location().lineNumber();
    for (int line = firstLine + 1; line <= firstLine + 2; line++) {
      LocatableEvent event = debugger.stepOverLine(thread);
      Check.equal(thread, event.thread());
      Check.equal(line, event.location().lineNumber());
    }
    StackFrame frame = thread.frame(0);
    frame.setValue(frame.visibleVariableByName("value"), vm.mirrorOf(32));
  }
}
