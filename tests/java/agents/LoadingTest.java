import com.sun.tools.attach.VirtualMachine;
import support.Check;
import support.Child;

// releases: 17 21 25
// modes: default
public class LoadingTest {
  public static void main(String[] args) throws Exception {
    String jar = Agent.writeJar();
    Child.java("-javaagent:" + jar + "=early", "LoadingTest$Main").expect(0, "options: early");
    Child.java("-Djdk.attach.allowAttachSelf", "LoadingTest$Main", jar).expect(0, "options: late");
    Child.java("LoadingTest$ByCommand", jar).expect(0, "options: ordered");
    failuresStopTheStartWithTheirCause(jar);
    if (Runtime.version().feature() < 24) { // Later debuggers lack the option.
      String debugger = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0,onjcmd=y";
      Child.java(debugger, "LoadingTest$OnDemand").expect(0);
    }
  }

  static void failuresStopTheStartWithTheirCause(String jar) throws Exception {
    Child.java("-javaagent:missing.jar", "-version").expect(1, "missing.jar", "failed to init");
    Child.java("-agentlib:missing", "-version").expect(1, "Could not find agent library missing");
    Child.java("-agentlib:zip", "-version").expect(1, "Could not find Agent_OnLoad");
    Child refused = Child.java("-javaagent:" + jar + "=fail", "LoadingTest$Main");
    Check.that(refused.status() != 0, "the program does not run");
    Check.contains("the agent refuses", refused.output());
  }

  static class OnDemand {
    public static void main(String[] args) throws Exception {
      String pid = Long.toString(ProcessHandle.current().pid());
      Child.tool("jcmd", pid, "VM.start_java_debugging").expect(0, "has been started", "dt_socket");
    }
  }

  static class ByCommand {
    public static void main(String[] args) throws Exception {
      String pid = Long.toString(ProcessHandle.current().pid());
      Child.tool("jcmd", pid, "JVMTI.agent_load", args[0], "ordered").expect(0, "return code: 0");
      System.out.println("options: " + Agent.options);
    }
  }

  public static class Main {
    public static void main(String[] args) throws Exception {
      if (args.length > 0) {
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        self.loadAgent(args[0], "late");
        self.detach();
      }
      Check.that(Agent.instrumentation.isRetransformClassesSupported(), "it may retransform");
      System.out.println("options: " + Agent.options);
    }
  }
}
