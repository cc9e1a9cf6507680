import java.lang.reflect.AccessibleObject;
import jdk.internal.misc.Unsafe;
import support.Check;

// releases: 17 25
// modes: default
/** Byte Buddy and Lombok set AccessibleObject.override at the offset that it has in a look-alike. */
public class LayoutTest {
  static class LookAlike {
    boolean override;
    volatile Object accessCheckCache;
  }

  public static void main(String[] args) {
    Unsafe unsafe = Unsafe.getUnsafe();
    Check.equal(
        unsafe.objectFieldOffset(LookAlike.class, "override"),
        unsafe.objectFieldOffset(AccessibleObject.class, "override"));
  }
}
