// flags:
// flags: -esa -Djava.lang.invoke.MethodHandle.COMPILE_THRESHOLD=0
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import support.Check;

/** Each kind of direct method handle, and the calls that are signature polymorphic. */
public class MethodHandleTest {
  static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  interface Named {
    String name();

    default String title() {
      return "default";
    }
  }

  abstract static class Base implements Named {
    static long total;
    int count;

    private String secret() {
      return "secret";
    }
  }

  static class Derived extends Base {
    public String name() {
      return "derived";
    }

    public String title() {
      return "overridden";
    }

    public String toString() {
      return "a Derived";
    }

    static MethodHandles.Lookup lookup() {
      return MethodHandles.lookup();
    }
  }

  static String many(byte b, long l, Object o, double d, char c, float f, long m, int i, String s) {
    return "" + b + l + o + d + c + f + m + i + s;
  }

  public static void main(String[] args) throws Throwable {
    receiverSelectsTheMethod();
    specialCallSkipsTheOverrider();
    argumentsBeyondTheRegistersArrive();
    constructorsAndFieldsHaveHandles();
    failedLookupSaysWhy();
    reflectionCannotCallPolymorphicMethods();
    callSiteFollowsItsTarget();
  }

  static MethodHandle virtual(Class<?> type, String name) throws Exception {
    return LOOKUP.findVirtual(type, name, methodType(String.class));
  }

  static void receiverSelectsTheMethod() throws Throwable {
    Derived derived = new Derived();
    Check.equal("derived", virtual(Named.class, "name").invoke(derived));
    Check.equal("derived", virtual(Base.class, "name").invoke(derived));
    Check.equal("overridden", virtual(Base.class, "title").invoke(derived));
    Check.equal("a Derived", virtual(Named.class, "toString").invoke(derived));
    Check.equal("secret", virtual(Base.class, "secret").invoke(derived));
    Check.equal("derived", LOOKUP.unreflect(Named.class.getMethod("name")).invoke(derived));
    for (String name : new String[] {"name", "secret", "toString"}) {
      Check.thrown(NullPointerException.class, () -> virtual(Base.class, name).invoke((Base) null));
    }
  }

  static void specialCallSkipsTheOverrider() throws Throwable {
    MethodHandle title =
        Derived.lookup().findSpecial(Base.class, "title", methodType(String.class), Derived.class);
    Check.equal("default", (String) title.invokeExact(new Derived()));
  }

  static void argumentsBeyondTheRegistersArrive() throws Throwable {
    Method many = null;
    for (Method method : MethodHandleTest.class.getDeclaredMethods()) {
      if (method.getName().equals("many")) many = method;
    }
    MethodHandle handle = LOOKUP.unreflect(many);
    Check.equal(
        "-12o3.0c4.056s",
        (String) handle.invokeExact((byte) -1, 2L, (Object) "o", 3.0, 'c', 4f, 5L, 6, "s"));
    Check.equal(
        "-12o3.0c4.056s", handle.invokeWithArguments((byte) -1, 2, "o", 3, 'c', 4, 5, 6, "s"));
    Check.thrown(WrongMethodTypeException.class, () -> handle.invoke(1));
  }

  static void constructorsAndFieldsHaveHandles() throws Throwable {
    Base base = (Base) LOOKUP.findConstructor(Derived.class, methodType(void.class)).invoke();
    LOOKUP.findSetter(Derived.class, "count", int.class).invoke(base, 4);
    LOOKUP.findStaticSetter(Base.class, "total", long.class).invoke(1L << 40);
    Check.equal(1L << 40, Base.total);
    VarHandle count = LOOKUP.findVarHandle(Base.class, "count", int.class);
    Check.equal(4, (int) count.getAndAdd(base, 3));
    Check.equal(7, base.count);
  }

  static void failedLookupSaysWhy() {
    Check.thrown(NoSuchMethodException.class, () -> virtual(Base.class, "absent"));
    Check.thrown(NoSuchFieldException.class, () -> LOOKUP.findGetter(Base.class, "x", int.class));
    Check.thrown(
        IllegalAccessException.class,
        () -> LOOKUP.findStatic(Base.class, "secret", methodType(String.class)));
    Check.thrown(
        IllegalAccessException.class,
        () -> LOOKUP.findVirtual(String.class, "coder", methodType(byte.class)));
  }

  static void reflectionCannotCallPolymorphicMethods() throws Exception {
    Method invoke = MethodHandle.class.getMethod("invokeExact", Object[].class);
    Throwable wrapper =
        Check.thrown(
            InvocationTargetException.class,
            () -> invoke.invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
    Check.same(UnsupportedOperationException.class, wrapper.getCause().getClass());
  }

  static final MutableCallSite SITE = new MutableCallSite(methodType(int.class));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();

  static int callSite() throws Throwable {
    return (int) INVOKER.invokeExact();
  }

  static void callSiteFollowsItsTarget() throws Throwable {
    for (int target = 0; target < 3; target++) {
      SITE.setTarget(MethodHandles.constant(int.class, target));
      for (int i = 0; i < 20_000; i++) Check.equal(target, callSite());
    }
  }
}
