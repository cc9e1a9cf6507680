import com.sun.jdi.Field;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import java.util.List;
import java.util.Map;
import support.Check;
import support.Debugger;

// releases: 17 21 25
// modes: default stress
/** One session with a debugger, on code that is compiled by the time that it stops. */
public class DebuggerTest {
  static Debugger debugger;
  static VirtualMachine vm;
  static ThreadReference thread;

  public static void main(String[] args) throws Exception {
    suspendedThreadHasVariablesEvenWhileEnteringAMethod();
    hotLoopKeepsVariablesWhoseNamesComeLater();
    try (Debugger session = launch("Debuggee")) {
      variablesOfCompiledCallersAreReadAndWritten();
      breakpointStopsInAHotInlinedMethod();
      poppedFrameIsCalledAgain();
      byte[] changed = ClassFiles.replace(ClassFiles.of("Debuggee"), "ver-A", "ver-B");
      vm.redefineClasses(Map.of(session.mainClass, changed));
      exceptionsAndFieldWritesAreReported();
      session.runTo("forced").forceEarlyReturn(vm.mirrorOf(7));
      session.runToEnd().expect(0, "outer: 1042, ver-B", "forced: 7");
    }
  }

  /** The checks hold wherever the thread stops. The sleep only lets that be in compiled code. */
  static void suspendedThreadHasVariablesEvenWhileEnteringAMethod() throws Exception {
    try (Debugger session = launch("Recursion")) {
      thread = session.runTo("fibonacci");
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
    }
  }

  /** The class starts without names for its variables, and the loop never reads those it keeps. */
  static void hotLoopKeepsVariablesWhoseNamesComeLater() throws Exception {
    byte[] named = ClassFiles.of("HotLoop");
    byte[] nameless = ClassFiles.replace(named, "LocalVariableTable", "SomeOtherAttribute");
    try (Debugger session = launch("HotLoop")) {
      vm.redefineClasses(Map.of(session.mainClass, nameless));
      thread = session.runTo("finish");
      vm.redefineClasses(Map.of(session.mainClass, named));
      Check.that(!thread.frame(2).location().method().isObsolete(), "the frame is not obsolete");
      Check.equal(vm.mirrorOf(1L << 40), read(2, "wide"));
      Check.equal("kept", ((StringReference) read(2, "text")).value());
    }
  }

  static Debugger launch(String main) throws Exception {
    debugger = new Debugger(main, "-Xbatch", "");
    vm = debugger.vm;
    Check.equal(1, vm.classesByName("java.lang.NullPointerException").size());
    Check.equal(null, debugger.mainClass.module().name());
    return debugger;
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
    thread = debugger.runTo("warm");
    write(2, "offset", 1000);
    Check.equal(vm.mirrorOf(1000), read(2, "offset"));
    ObjectReference unused = (ObjectReference) read(2, "unused");
    var toString = unused.referenceType().methodsByName("toString").get(0);
    Value text =
        unused.invokeMethod(thread, toString, List.of(), ObjectReference.INVOKE_SINGLE_THREADED);
    Check.equal("kept", ((StringReference) text).value());
  }

  static void breakpointStopsInAHotInlinedMethod() throws Exception {
    debugger.runTo("inner");
    write(0, "value", 21);
    debugger.stepOverLine(thread);
    Check.equal(42, ((IntegerValue) read(0, "doubled")).value());
  }

  static void poppedFrameIsCalledAgain() throws Exception {
    thread.popFrames(thread.frame(0));
    Check.equal("outer", thread.frame(0).location().method().name());
    debugger.runTo("inner");
    Check.equal(vm.mirrorOf(21), read(0, "value"));
  }

  static void exceptionsAndFieldWritesAreReported() throws Exception {
    var request = debugger.requests.createExceptionRequest(null, true, true);
    request.addClassFilter("Debuggee");
    ExceptionEvent thrown = (ExceptionEvent) debugger.await(request);
    Check.equal("fail", thrown.location().method().name());
    Check.equal("main", thrown.catchLocation().method().name());
    Field calls = debugger.mainClass.fieldByName("calls");
    Event written = debugger.await(debugger.requests.createModificationWatchpointRequest(calls));
    Check.equal(vm.mirrorOf(-1), ((ModificationWatchpointEvent) written).valueToBe());
  }
}
