import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Small questions that libraries put to the VM itself. */
public class Services {
  private static final int CALLS = 100;

  private final Cleaner cleaner = Cleaner.create();
  private final Object[] objects = {"text", new ArrayList<>(), Map.entry(1, 2), new int[0], null};
  private final Object[] kept = new Object[CALLS];
  private final SoftReference<Object> soft = new SoftReference<>(objects);
  private final MethodHandle[] targets = {
    MethodHandles.constant(int.class, 1), MethodHandles.constant(int.class, 2)
  };
  private final MutableCallSite site = new MutableCallSite(targets[0]);
  private final MethodHandle siteInvoker = site.dynamicInvoker();
  private final sun.misc.Unsafe unsafe;

  public Services() throws ReflectiveOperationException {
    Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    unsafe = (sun.misc.Unsafe) field.get(null);
  }

  public long classStructure() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      Class<?> type = objects[i % 4].getClass();
      sum += type.getInterfaces().length + type.getNestHost().getModifiers();
      if (type.isRecord() || type.isAnonymousClass() || type.getDeclaringClass() != null) sum++;
    }
    return sum;
  }

  public long missingClasses() {
    try {
      return Class.forName("no.such.Plugin").getModifiers();
    } catch (ClassNotFoundException e) {
      return e.getMessage().length();
    }
  }

  public long failureMessages() {
    long sum = 0;
    for (Object object : objects) {
      try {
        sum += ((String) object).length();
      } catch (ClassCastException | NullPointerException e) {
        sum += String.valueOf(e.getMessage()).isEmpty() ? 0 : 1;
      }
    }
    return sum;
  }

  public long threadQueries() {
    long count = 0;
    for (int i = 0; i < CALLS; i++) {
      Thread thread = Thread.currentThread();
      LockSupport.unpark(thread);
      LockSupport.park();
      if (thread.isAlive() && !Thread.interrupted()) count++;
    }
    return count;
  }

  public long runtimeQueries() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.availableProcessors() > 0 && runtime.freeMemory() < runtime.maxMemory() ? 1 : 0;
  }

  public long references() {
    long count = 0;
    for (int i = 0; i < CALLS; i++) {
      var weak = new WeakReference<>(soft.get());
      if (weak.refersTo(objects)) count++;
      weak.clear();
      cleaner.register(weak, () -> {}).clean();
    }
    return count;
  }

  public long crossedMonitors() {
    long count = 0;
    synchronized (this) {
      synchronized (soft) {
        for (int i = 0; i < CALLS; i++) {
          synchronized (i % 2 == 0 ? this : cleaner) {
            count++;
          }
        }
      }
    }
    return count;
  }

  public long changeCallSite() throws Throwable {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      site.setTarget(targets[i % 2]);
      sum += (int) siteInvoker.invokeExact();
    }
    return sum;
  }

  public long blankInstances() throws InstantiationException {
    for (int i = 0; i < CALLS; i++) {
      kept[i] = unsafe.allocateInstance(objects[1 + i % 2].getClass());
    }
    return kept[0].getClass().getModifiers();
  }

  public long nativeMemory() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      long address = unsafe.allocateMemory(64);
      unsafe.setMemory(address, 64, (byte) i);
      sum += unsafe.getByte(address + 63);
      unsafe.freeMemory(address);
    }
    return sum;
  }
}
