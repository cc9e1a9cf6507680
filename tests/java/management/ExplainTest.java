// modes: default
import java.io.BufferedReader;
import java.io.Writer;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import support.Check;
import support.Child;

public class ExplainTest {
  public static void main(String[] args) throws Exception {
    uncaughtErrorNamesTheHolder();
    metaspaceErrorNamesTheLoadersAndTheirHolder();
    liveReportShowsGrowthAndAdvice();
    otherProcessesAreRefusedAndLeftAlone();
  }

  static void uncaughtErrorNamesTheHolder() throws Exception {
    exhaust("map", "static ExplainTest$Leaks.byId", "HashMap.table", "ExplainTest$Order");
    exhaust("threadLocal", "thread #1", "Thread.threadLocals", "ExplainTest$Order");
    exhaust("listeners", "static ExplainTest$Leaks.listeners", "ExplainTest$Order");
    exhaust("queue", "static ExplainTest$Leaks.queue", "LinkedBlockingQueue$Node");
    exhaust("local", "held the memory in their variables");
    Child.java("-Xmx24m", System.getProperty("test.root") + "/examples/Leak.java")
        .expect(1, "\n  static Leak$Cache.entries");
  }

  static void exhaust(String leak, String... parts) throws Exception {
    Child child = Child.java("-Xmx16m", "ExplainTest$Leaks", leak).expect(1, parts);
    Check.that(!child.output().contains("secret"), "no value is shown");
  }

  static void metaspaceErrorNamesTheLoadersAndTheirHolder() throws Exception {
    Child.java("-XX:MaxMetaspaceSize=12m", "ExplainTest$Leaks", "loaders")
        .expect(1, "Class loaders are kept alive", "Leaks.plugins", "ExplainTest$PluginLoader, with");
  }

  static void liveReportShowsGrowthAndAdvice() throws Exception {
    // Its only pauses are then its own, and two are too few for advice, however long they take.
    Process target = Child.javaCommand("-XX:+UseSerialGC", "-Xmn32m", "ExplainTest$Grower").start();
    String pid = String.valueOf(target.pid());
    try (BufferedReader lines = target.inputReader(); Writer orders = target.outputWriter()) {
      lines.readLine();
      Child.tool("bromo", "explain", pid).expect(0, "Grower.kept", "nothing wrong");
      String[] tasks = new java.io.File("/proc/" + pid + "/task").list((folder, id) -> !id.equals(pid));
      Child.tool("bromo", "explain", tasks[0]).expect(1, "is a thread of process " + pid);
      orders.append('\n').flush();
      lines.readLine();
      Child.tool("bromo", "explain", pid).expect(0, "(grew by 3", "-XX:+DisableExplicitGC");
      Child.tool("bromo", "explain", "--json", pid).expect(0, "{\"class\":\"long[]\",\"count\":64,");
    }
    Check.equal(0, target.waitFor());
    Child.tool("bromo", "explain", pid).expect(1, "does not exist");
  }

  static void otherProcessesAreRefusedAndLeftAlone() throws Exception {
    Child.tool("bromo", "explain", "twelve").expect(1, "not a process id");
    Process other = new ProcessBuilder("cat").start();
    Child.tool("bromo", "explain", String.valueOf(other.pid())).expect(1, "not a Bromo VM");
    other.getOutputStream().close();
    Check.equal(0, other.waitFor());
  }

  record Order(String card, long[] items) {
    Order() {
      this("secret", new long[16]);
    }
  }

  static class PluginLoader extends ClassLoader {}

  static class Leaks {
    static final Map<Integer, Order> byId = new HashMap<>();
    static ThreadLocal<List<Order>> session = ThreadLocal.withInitial(LinkedList::new);
    static List<Supplier<String>> listeners = new ArrayList<>();
    static Queue<Order> queue = new LinkedBlockingQueue<>();
    static List<Object> plugins = new ArrayList<>();

    public static void main(String[] args) {
      List<Order> local = new ArrayList<>();
      while (true) {
        switch (args[0]) {
          case "map" -> byId.put(byId.size(), new Order());
          case "threadLocal" -> session.get().add(new Order());
          case "listeners" -> listeners.add(new Order()::card);
          case "queue" -> queue.add(new Order());
          case "local" -> local.add(new Order());
          default -> plugins.add(Proxy.newProxyInstance(
              new PluginLoader(), new Class<?>[] {List.class}, (proxy, method, given) -> null));
        }
      }
    }
  }

  static class Grower {
    static List<long[]> kept = new ArrayList<>();

    public static void main(String[] args) throws Exception {
      do {
        for (int i = 0; i < 32; i++) kept.add(new long[12_500]);
        for (int i = 0; i < 2; i++) System.gc();
        System.out.println("grown");
      } while (System.in.read() >= 0);
    }
  }
}
