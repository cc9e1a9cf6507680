// modes: default
import support.Child;

/** A library's `atexit` function is told that the VM is gone, where a call into it would hang. */
public class AtExitTest {
  static class Program {
    public static void main(String[] args) {
      System.loadLibrary("AtExit");
      if (args.length > 0) System.exit(3);
    }
  }

  /** A daemon halts the VM while the main thread is already ending it. */
  static class Race {
    static native void watchDeath();

    static native void awaitDeath();

    public static void main(String[] args) {
      System.loadLibrary("AtExit");
      watchDeath();
      Thread daemon =
          new Thread(
              () -> {
                awaitDeath();
                Runtime.getRuntime().halt(0);
              });
      daemon.setDaemon(true);
      daemon.start();
    }
  }

  public static void main(String[] args) throws Exception {
    Child.java("AtExitTest$Program").expect(0, "refused");
    Child.java("AtExitTest$Program", "exit").expect(3, "refused");
    Child.java("AtExitTest$Race").expect(0, "agent finished");
  }
}
