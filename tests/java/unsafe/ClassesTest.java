import java.lang.reflect.Field;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.Unsafe;
import support.Check;

public class ClassesTest {
  static final Unsafe UNSAFE = Unsafe.getUnsafe();

  static class Lazy {
    static long value = 42;
    int field = 1;
  }

  public static void main(String[] args) throws Exception {
    staticsAreReachedWithoutInitialising();
    instancesAreAllocatedWithoutAConstructor();
    Check.thrown(InternalError.class, () -> UNSAFE.objectFieldOffset(Lazy.class, "missing"));
    Check.thrown(Exception.class, () -> UNSAFE.throwException(new Exception()));
    parkReturnsForAPermitOrAPastDeadline();
  }

  static void staticsAreReachedWithoutInitialising() throws NoSuchFieldException {
    Field field = Lazy.class.getDeclaredField("value");
    Object base = UNSAFE.staticFieldBase(field);
    long offset = UNSAFE.staticFieldOffset(field);
    Check.that(UNSAFE.shouldBeInitialized(Lazy.class), "the class is not initialised yet");
    Check.equal(0, UNSAFE.getLong(base, offset));
    UNSAFE.ensureClassInitialized(Lazy.class);
    Check.equal(42, UNSAFE.getLong(base, offset));
    Check.thrown(IllegalArgumentException.class, () -> UNSAFE.objectFieldOffset(field));
  }

  static void instancesAreAllocatedWithoutAConstructor() throws InstantiationException {
    Check.equal(0, ((Lazy) UNSAFE.allocateInstance(Lazy.class)).field);
    for (Class<?> type : new Class<?>[] {int.class, int[].class, Runnable.class, Number.class}) {
      Check.thrown(InstantiationException.class, () -> UNSAFE.allocateInstance(type));
    }
    Check.thrown(IllegalAccessException.class, () -> UNSAFE.allocateInstance(Class.class));
    Check.thrown(NullPointerException.class, () -> UNSAFE.allocateInstance(null));
  }

  /** It fails by never ending. */
  static void parkReturnsForAPermitOrAPastDeadline() {
    LockSupport.unpark(Thread.currentThread());
    UNSAFE.park(false, 0);
    UNSAFE.park(true, 1);
    UNSAFE.park(false, -1);
  }
}
