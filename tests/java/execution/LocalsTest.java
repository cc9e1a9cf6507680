// modes: default int
import java.lang.ref.WeakReference;
import support.Check;

/** What the variables of an interpreted method keep alive. */
public class LocalsTest {
  public static void main(String[] args) {
    variableKeepsItsObjectAfterItsLastUse();
    overwrittenVariableDoesNot();
  }

  static void variableKeepsItsObjectAfterItsLastUse() {
    Object object = new Object();
    WeakReference<Object> weak = new WeakReference<>(object);
    System.gc();
    Check.that(!weak.refersTo(null), "the object stays");
  }

  static void overwrittenVariableDoesNot() {
    WeakReference<Object> weak;
    {
      Object object = new Object();
      weak = new WeakReference<>(object);
    }
    int inTheSameSlot = 1;
    System.gc();
    Check.that(weak.refersTo(null), "the object goes");
  }
}
