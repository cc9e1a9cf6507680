// releases: 17 25
// modes: default
// flags: -Xmx48m -XX:NewRatio=3
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import support.Check;
import support.Child;

public class PlatformTest {
  public static void main(String[] args) throws Exception {
    everyAttributeOfThePlatformServerCanBeRead();
    runtimeDescribesThisProcess();
    flagsCanBeRead();
    quitSignalPrintsAThreadDump();
    eventsRunWithoutFlightRecorder();
  }

  static void everyAttributeOfThePlatformServerCanBeRead() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    for (String type : new String[] {"ClassLoading", "Compilation", "Memory", "Threading"}) {
      Check.that(server.isRegistered(new ObjectName("java.lang:type=" + type)), type);
    }
    for (ObjectName name : server.queryNames(null, null)) {
      for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
        try {
          server.getAttribute(name, attribute.getName());
        } catch (RuntimeMBeanException optional) {
          Check.same(UnsupportedOperationException.class, optional.getCause().getClass());
        }
      }
    }
  }

  static void runtimeDescribesThisProcess() {
    RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    Check.that(runtime.getName().startsWith(ProcessHandle.current().pid() + "@"), "the pid");
    Check.that(runtime.getInputArguments().contains("-XX:NewRatio=3"), "the arguments");
    Check.that(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400, "classes");
  }

  static void flagsCanBeRead() throws Exception {
    var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    Check.equal("true", bean.getVMOption("UseCompressedOops").getValue());
    Check.equal("8", bean.getVMOption("ObjectAlignmentInBytes").getValue());
    Check.equal("50331648", bean.getVMOption("MaxHeapSize").getValue());
    Check.equal(VMOption.Origin.VM_CREATION, bean.getVMOption("NewRatio").getOrigin());
    Check.thrown(IllegalArgumentException.class, () -> bean.getVMOption("NoSuchFlag"));
    Check.thrown(IllegalArgumentException.class, () -> bean.setVMOption("NewRatio", "1"));
    bean.setVMOption("HeapDumpPath", "dumps");
    Check.equal("dumps", bean.getVMOption("HeapDumpPath").getValue());
    String table = Child.java("-XX:+PrintFlagsFinal", "-version").expect(0).output();
    Check.that(table.matches("(?s).* MaxHeapSize += [1-9].*"), "the size that the VM chose");
  }

  static void quitSignalPrintsAThreadDump() throws Exception {
    Process child = Child.javaCommand("PlatformTest$Quitter").redirectErrorStream(true).start();
    try (var lines = child.inputReader()) {
      Check.equal("ready", lines.readLine());
      Child.run(new ProcessBuilder("sh", "-c", "kill -QUIT " + child.pid())).expect(0);
      StringBuilder dump = new StringBuilder();
      while (dump.indexOf("at PlatformTest$Quitter.main(PlatformTest.java:") < 0) {
        dump.append(java.util.Objects.requireNonNull(lines.readLine(), dump::toString));
      }
      Check.contains("Full thread dump", dump.toString());
      Check.contains("\"main\" #" + Thread.currentThread().getId() + " prio=5", dump.toString());
      Check.contains("(a java.lang.Class for PlatformTest$Quitter)", lines.readLine());
    } finally {
      child.destroy();
    }
  }

  static void eventsRunWithoutFlightRecorder() {
    Event event = new Event() {};
    event.begin();
    event.commit();
    Check.that(!event.isEnabled(), "the event is off");
    Check.that(!FlightRecorder.isAvailable(), "Flight Recorder is unavailable");
  }

  static class Quitter {
    public static synchronized void main(String[] args) throws Exception {
      System.out.println("ready");
      System.in.read();
    }
  }
}
