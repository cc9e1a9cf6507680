// modes: default
import java.nio.file.Path;
import support.Check;
import support.Child;

/** A library's handler for SIGSEGV gets its own faults, and compiled null checks still work. */
public class OwnHandlerTest {
  static native void install(boolean passesOn);

  static native boolean isReadable(long address);

  public static void main(String[] args) throws Exception {
    Child.java("-Xbatch", "OwnHandlerTest$Faulting", "true").expect(0);

    ProcessBuilder chained = Child.javaCommand("-Xbatch", "OwnHandlerTest$Faulting", "false");
    Path library = Path.of(System.getProperty("java.home"), "lib/libjsig.so");
    Child.run(Child.preloading(library, chained)).expect(0);
  }

  static class Faulting {
    int value = 1;

    static int read(Faulting object) {
      return object.value;
    }

    public static void main(String[] args) {
      System.loadLibrary("OwnHandler");
      install(Boolean.parseBoolean(args[0]));
      Faulting object = new Faulting();
      for (int i = 0; i < 200_000; i++) read(object);
      Check.thrown(NullPointerException.class, () -> read(null));
      Check.equal(false, isReadable(8));
    }
  }
}
