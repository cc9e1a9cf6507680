import java.util.concurrent.Exchanger;
import support.Check;
import support.Child;

// modes: default
/** What agents see of the boot, and of classes that the cache would load ahead of the program. */
public class EarlyTest {
  public static void main(String[] args) throws Exception {
    agentSeesTheFirstClassesEvenIfTheyAreCached();
    cacheLoadsNothingEarlyUnderAnAgent();
  }

  static void agentSeesTheFirstClassesEvenIfTheyAreCached() throws Exception {
    String agent = "-agentpath:" + System.getProperty("java.library.path") + "/libEarly.so";
    Child.java("EarlyTest$Waiter").expect(1, "nanosecond");
    Child.java(agent, "EarlyTest$Waiter").expect(1, "picosecond", "start\nmodules\nInterpreter\n");
    Child.java("EarlyTest$Waiter").expect(1, "nanosecond");
  }

  /** Each run adds to its cache, so the two that are compared start from copies of one. */
  static void cacheLoadsNothingEarlyUnderAnAgent() throws Exception {
    withCache("plain", "-Xbatch", "EarlyTest$Hot", "with exchangers");
    Child.run(new ProcessBuilder("cp", "-a", "plain", "watched")).expect(0);
    Check.contains("Exchanger", withCache("plain", "-verbose:class", "EarlyTest$Hot"));
    String watched = withCache("watched", "-verbose:class", "-javaagent:" + Agent.writeJar(), "EarlyTest$Hot");
    Check.that(!watched.contains("Exchanger"), "the agent sees only what the program loads");
  }

  static String withCache(String folder, String... arguments) throws Exception {
    ProcessBuilder command = Child.javaCommand(arguments);
    command.environment().put("BROMO_CACHE_DIR", folder);
    return Child.run(command).expect(0).output();
  }

  static class Waiter {
    public static synchronized void main(String[] args) throws InterruptedException {
      Waiter.class.wait(0, -1);
    }
  }

  static class Hot {
    static Object sink;

    public static void main(String[] args) {
      for (int i = 0; i < (args.length > 0 ? 50_000 : 5_000); i++) make(args.length > 0 && i % 2 == 0);
    }

    static void make(boolean isExchanger) {
      sink = isExchanger ? new Exchanger<>() : "";
    }
  }
}
