// modes: default
import support.Check;
import support.Child;

public class ShutdownTest {
  static class Program {
    public static void main(String[] args) throws Exception {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
      Thread daemon = new Thread(() -> { while (true) new Object().hashCode(); });
      daemon.setDaemon(true);
      daemon.start();
      Thread main = Thread.currentThread();
      switch (args[0]) {
        case "return" -> new Thread(() -> {
          while (main.isAlive()) Thread.yield();
          System.out.println("last");
        }).start();
        case "throw" -> throw new IllegalStateException("uncaught");
        case "exit" -> System.exit(7);
        case "halt" -> Runtime.getRuntime().halt(8);
        default -> {
          new ProcessBuilder("sh", "-c", "kill -TERM $PPID").start();
          Thread.sleep(Long.MAX_VALUE);
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    run("return").expect(0, "last\nhook");
    run("throw").expect(1, "Exception in thread \"main\" java.lang.IllegalStateException: uncaught", "hook");
    run("exit").expect(7, "hook");
    Check.equal("", run("halt").expect(8).output());
    run("signal").expect(143, "hook");
  }

  static Child run(String ending) throws Exception {
    return Child.java("ShutdownTest$Program", ending);
  }
}
