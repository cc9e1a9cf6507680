// flags: -Dsun.reflect.inflationThreshold=1000
// flags: -Dsun.reflect.noInflation=true
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import support.Check;

/** Method.invoke and Constructor.newInstance, through the VM and through generated accessors. */
public class InvocationTest {
  interface Greeter {
    default String greet() {
      return "interface";
    }
  }

  abstract static class Base implements Greeter {
    private String secret() {
      return "base";
    }
  }

  static class Derived extends Base {
    Derived(int divisor) {
      Check.equal(1, 1 / divisor);
    }

    public String greet() {
      return "derived";
    }

    String secret() {
      return "derived";
    }
  }

  static class Broken {
    static final int VALUE = Integer.parseInt("broken");

    static void run() {}
  }

  static List<Object> gather(short s, int i, long l, float f, double d, boolean z, String text) {
    return List.of(s, i, l, f, d, z, text);
  }

  static byte negate(byte value) {
    return (byte) -value;
  }

  public static void main(String[] args) throws Exception {
    argumentsAreUnboxedAndWidened();
    wrongArgumentsAreRefused();
    receiverSelectsAllButPrivateMethods();
    onlyTheTargetsExceptionsAreWrapped();
  }

  static Method method(Class<?> type, String name) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(name)) return method;
    }
    throw new AssertionError(name);
  }

  static void argumentsAreUnboxedAndWidened() throws Exception {
    Check.equal(
        List.of((short) -1, 0xffff, -3L, 0x1p40f, 0.5, true, "text"),
        method(InvocationTest.class, "gather")
            .invoke(null, (byte) -1, '\uffff', -3, 1L << 40, 0.5f, true, "text"));
    Check.equal((Object) (byte) -5, method(InvocationTest.class, "negate").invoke(null, (byte) 5));
  }

  static void wrongArgumentsAreRefused() {
    Method negate = method(InvocationTest.class, "negate");
    for (Object[] arguments : new Object[][] {null, {1}, {null}, {"text"}, {(byte) 1, (byte) 2}}) {
      Check.thrown(IllegalArgumentException.class, () -> negate.invoke(null, arguments));
    }
    Method greet = method(Greeter.class, "greet");
    Check.thrown(IllegalArgumentException.class, () -> greet.invoke("stranger"));
    Check.thrown(NullPointerException.class, () -> greet.invoke(null));
  }

  static void receiverSelectsAllButPrivateMethods() throws Exception {
    Object derived = Derived.class.getDeclaredConstructor(int.class).newInstance(1);
    Check.equal("derived", method(Greeter.class, "greet").invoke(derived));
    Check.equal("interface", method(Greeter.class, "greet").invoke(new Base() {}));
    Check.equal("base", method(Base.class, "secret").invoke(derived));
  }

  static void onlyTheTargetsExceptionsAreWrapped() {
    Throwable wrapper =
        Check.thrown(
            InvocationTargetException.class,
            () -> Derived.class.getDeclaredConstructor(int.class).newInstance(0));
    Check.same(ArithmeticException.class, wrapper.getCause().getClass());
    Check.thrown(
        InstantiationException.class, () -> Base.class.getDeclaredConstructor().newInstance());
    if (!Boolean.getBoolean("sun.reflect.noInflation")) {
      Method run = method(Broken.class, "run");
      Check.thrown(ExceptionInInitializerError.class, () -> run.invoke(null));
    }
  }
}
