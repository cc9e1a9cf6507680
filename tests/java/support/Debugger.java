package support;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.io.IOException;

/** A child VM under JDI, the interface behind jdb and the IDEs. Closing it kills the child. */
public final class Debugger implements AutoCloseable {
  public final VirtualMachine vm;
  public final EventRequestManager requests;
  public final ReferenceType mainClass;
  private final Process process;

  /** Leaves the program suspended, with its main class prepared. `agentOptions` ends in a comma. */
  public Debugger(String main, String vmOption, String agentOptions) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.name().endsWith("SocketListen")).findAny().orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("localAddress").setValue("127.0.0.1");
    String address = connector.startListening(arguments);
    String port = address.substring(address.indexOf(':'));
    String agent = "-agentlib:jdwp=" + agentOptions + "transport=dt_socket,address=127.0.0.1" + port;
    process = Child.javaCommand(vmOption, agent, main).redirectErrorStream(true).start();
    vm = connector.accept(arguments);
    requests = vm.eventRequestManager();
    vm.eventQueue().remove();
    ClassPrepareRequest prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter(main);
    await(prepared);
    mainClass = vm.classesByName(main).get(0);
  }

  /** Resumes the program until the request's event. */
  public Event await(EventRequest request) throws InterruptedException {
    request.enable();
    vm.resume();
    Event event = vm.eventQueue().remove().eventIterator().next();
    Check.equal(request, event.request());
    requests.deleteEventRequest(request);
    return event;
  }

  /** Returns the thread that enters that method of the main class. */
  public ThreadReference runTo(String method) throws InterruptedException {
    var start = mainClass.methodsByName(method).get(0).location();
    return ((LocatableEvent) await(requests.createBreakpointRequest(start))).thread();
  }

  public LocatableEvent stepOverLine(ThreadReference thread) throws InterruptedException {
    return (LocatableEvent)
        await(requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER));
  }

  public Child runToEnd() throws IOException, InterruptedException {
    vm.resume();
    String output = new String(process.getInputStream().readAllBytes());
    return new Child(process.waitFor(), output);
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
