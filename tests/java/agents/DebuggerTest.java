import com.sun.jdi.Bootstrap;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.List;
import java.util.Map;
import support.Check;
import support.Child;

// releases: 17 21 25
// modes: default stress
/** One session through JDI, the interface behind jdb and the IDEs. */
public class DebuggerTest {
  static VirtualMachine vm;
  static EventRequestManager requests;
  static ReferenceType debuggee;
  static ThreadReference thread;

  public static void main(String[] args) throws Exception {
    suspendedThreadHasVariablesEvenWhileEnteringAMethod();
    hotLoopKeepsVariablesWhoseNamesComeLater();
    Process process = launch("Debuggee");
    try {
      variablesOfCompiledCallersAreReadAndWritten();
      breakpointStopsInAHotInlinedMethod();
      poppedFrameIsCalledAgain();
      byte[] changed = ClassFiles.replace(ClassFiles.of("Debuggee"), "ver-A", "ver-B");
      vm.redefineClasses(Map.of(debuggee, changed));
      exceptionsAndFieldWritesAreReported();
      runTo("forced");
      thread.forceEarlyReturn(vm.mirrorOf(7));
      vm.resume();
      String output = new String(process.getInputStream().readAllBytes());
      new Child(process.waitFor(), output).expect(0, "outer: 1042, ver-B", "forced: 7");
    } finally {
      process.destroyForcibly();
    }
  }

  static void suspendedThreadHasVariablesEvenWhileEnteringAMethod() throws Exception {
    Process process = launch("Recursion");
    try {
      runTo("fibonacci");
      for (int i = 0; i < 10; i++) {
        vm.resume();
        Thread.sleep(30);
        vm.suspend();
        int depth = thread.frameCount();
        if (depth < 2) continue;
        int n = ((IntegerValue) read(0, "n")).value();
        Check.that(n >= 1 && n <= 40, "n is " + n);
        thread.popFrames(thread.frame(0));
        Check.that(thread.frameCount() < depth, "the frame is gone");
      }
    } finally {
      process.destroyForcibly();
    }
  }

  /** The class starts without names for its variables, and the loop never reads those it keeps. */
  static void hotLoopKeepsVariablesWhoseNamesComeLater() throws Exception {
    byte[] named = ClassFiles.of("HotLoop");
    byte[] nameless = ClassFiles.replace(named, "LocalVariableTable", "SomeOtherAttribute");
    Process process = launch("HotLoop");
    try {
      vm.redefineClasses(Map.of(debuggee, nameless));
      runTo("finish");
      vm.redefineClasses(Map.of(debuggee, named));
      Check.that(!thread.frame(2).location().method().isObsolete(), "the frame is not obsolete");
      Check.equal(vm.mirrorOf(1L << 40), read(2, "wide"));
      Check.equal("kept", ((StringReference) read(2, "text")).value());
    } finally {
      process.destroyForcibly();
    }
  }

  static Process launch(String main) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.name().endsWith("SocketListen")).findAny().orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("localAddress").setValue("127.0.0.1");
    arguments.get("timeout").setValue("60000");
    String address = connector.startListening(arguments);
    String port = address.substring(address.indexOf(':'));
    String agent = "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1" + port;
    Process process =
        Child.javaCommand("-Xbatch", agent, main).redirectErrorStream(true).start();
    vm = connector.accept(arguments);
    requests = vm.eventRequestManager();
    vm.eventQueue().remove();
    ClassPrepareRequest prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter(main);
    await(prepared);
    debuggee = vm.classesByName(main).get(0);
    Check.equal(1, vm.classesByName("java.lang.NullPointerException").size());
    Check.equal(null, debuggee.module().name());
    return process;
  }

  /** Resumes the program until the request's event. */
  static Event await(EventRequest request) throws InterruptedException {
    request.enable();
    vm.resume();
    Event event = vm.eventQueue().remove().eventIterator().next();
    Check.equal(request, event.request());
    requests.deleteEventRequest(request);
    if (event instanceof LocatableEvent located) thread = located.thread();
    return event;
  }

  static void runTo(String method) throws InterruptedException {
    await(requests.createBreakpointRequest(debuggee.methodsByName(method).get(0).location()));
  }

  static Value read(int depth, String variable) throws Exception {
    StackFrame frame = thread.frame(depth);
    return frame.getValue(frame.visibleVariableByName(variable));
  }

  static void write(int depth, String variable, int value) throws Exception {
    StackFrame frame = thread.frame(depth);
    frame.setValue(frame.visibleVariableByName(variable), vm.mirrorOf(value));
  }

  static void variablesOfCompiledCallersAreReadAndWritten() throws Exception {
    runTo("warm");
    write(2, "offset", 1000);
    Check.equal(vm.mirrorOf(1000), read(2, "offset"));
    ObjectReference unused = (ObjectReference) read(2, "unused");
    var toString = unused.referenceType().methodsByName("toString").get(0);
    Value text =
        unused.invokeMethod(thread, toString, List.of(), ObjectReference.INVOKE_SINGLE_THREADED);
    Check.equal("kept", ((StringReference) text).value());
  }

  static void breakpointStopsInAHotInlinedMethod() throws Exception {
    runTo("inner");
    write(0, "value", 21);
    await(requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER));
    Check.equal(42, ((IntegerValue) read(0, "doubled")).value());
  }

  static void poppedFrameIsCalledAgain() throws Exception {
    thread.popFrames(thread.frame(0));
    Check.equal("outer", thread.frame(0).location().method().name());
    runTo("inner");
    Check.equal(vm.mirrorOf(21), read(0, "value"));
  }

  static void exceptionsAndFieldWritesAreReported() throws Exception {
    var request = requests.createExceptionRequest(null, true, true);
    request.addClassFilter("Debuggee");
    ExceptionEvent thrown = (ExceptionEvent) await(request);
    Check.equal("fail", thrown.location().method().name());
    Check.equal("main", thrown.catchLocation().method().name());
    Event written =
        await(requests.createModificationWatchpointRequest(debuggee.fieldByName("calls")));
    Check.equal(vm.mirrorOf(-1), ((ModificationWatchpointEvent) written).valueToBe());
  }
}
