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

  static void cacheLoadsNothingEarlyUnderAnAgent() throws Exception {
    Child.java("-Xbatch", "EarlyTest$Hot", "with exchangers").expect(0);
    String watched = Child.java("-verbose:class", "-javaagent:" + Agent.writeJar(), "EarlyTest$Hot").expect(0).output();
    Check.that(!watched.contains("Exchanger"), "the agent sees only what the program loads");
    Child.java("-verbose:class", "EarlyTest$Hot").expect(0, "Exchanger");
  }

  static class Waiter {
    public static synchronized void main(String[] args) throws InterruptedException {
      Waiter.class.wait(0, -1);
    }
  }

  static class Hot {
    static Object sink;

    public static void main(String[] args) {
      for (int i = 0; i < (args.length > 0 ? 50_000 : 50); i++) make(args.length > 0 && i % 2 == 0);
    }

    static void make(boolean isExchanger) {
      sink = isExchanger ? new Exchanger<>() : "";
    }
  }
}
