// releases: 21 25
// modes: default
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.ThreadDeathEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import com.sun.jdi.request.ThreadDeathRequest;
import support.Check;
import support.Child;

/** One session through JDI with a program that has virtual threads. */
public class DebuggingTest {
  static VirtualMachine vm;
  static EventRequestManager requests;
  static ReferenceType debugged;

  public static void main(String[] args) throws Exception {
    Process process = launch();
    try {
      if (Runtime.version().feature() >= 25) aSuspendedContenderHoldsUpNoOther();
      ThreadReference stepped = aBreakpointStopsTheVirtualThread();
      anUnmountedThreadShowsItsVariables();
      aSuspendedThreadStaysStillWhileOthersRun();
      steppingOverASleepStaysInTheThread(stepped);
      ThreadDeathRequest death = requests.createThreadDeathRequest();
      death.addThreadFilter(stepped);
      Check.equal(stepped, ((ThreadDeathEvent) await(death)).thread());
      vm.resume();
      String output = new String(process.getInputStream().readAllBytes());
      new Child(process.waitFor(), output).expect(0, "value 42");
    } finally {
      process.destroyForcibly();
    }
  }

  static Process launch() throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.name().endsWith("SocketListen")).findAny().orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("localAddress").setValue("127.0.0.1");
    arguments.get("timeout").setValue("60000");
    String address = connector.startListening(arguments);
    String agent =
        "-agentlib:jdwp=transport=dt_socket,includevirtualthreads=y,address=127.0.0.1"
            + address.substring(address.indexOf(':'));
    Process process = Child.javaCommand("-Djdk.virtualThreadScheduler.parallelism=4", agent, "Debugged").redirectErrorStream(true).start();
    vm = connector.accept(arguments);
    requests = vm.eventRequestManager();
    vm.eventQueue().remove();
    ClassPrepareRequest prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter("Debugged");
    await(prepared);
    debugged = vm.classesByName("Debugged").get(0);
    return process;
  }

  /** Resumes the program until the request's event. */
  static Event await(EventRequest request) throws InterruptedException {
    request.enable();
    vm.resume();
    Event event = vm.eventQueue().remove().eventIterator().next();
    Check.equal(request, event.request());
    requests.deleteEventRequest(request);
    return event;
  }

  static ThreadReference threadNamed(String name) {
    return vm.allThreads().stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
  }

  /** The program reaches the next breakpoint only if the other contender gets the lock. */
  static void aSuspendedContenderHoldsUpNoOther() throws Exception {
    await(requests.createBreakpointRequest(debugged.methodsByName("aboutToRelease").get(0).location()));
    threadNamed("first").suspend();
  }

  static ThreadReference aBreakpointStopsTheVirtualThread() throws Exception {
    var start = debugged.methodsByName("stepThrough").get(0).location();
    ThreadReference thread = ((LocatableEvent) await(requests.createBreakpointRequest(start))).thread();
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
    return debugged.getValue(debugged.fieldByName("progress"));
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
      EventRequest step = requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER);
      LocatableEvent event = (LocatableEvent) await(step);
      Check.equal(thread, event.thread());
      Check.equal(line, event.location().lineNumber());
    }
    StackFrame frame = thread.frame(0);
    frame.setValue(frame.visibleVariableByName("value"), vm.mirrorOf(32));
  }
}
