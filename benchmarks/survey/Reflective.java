import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/** Reflection, proxies, and method and variable handles. */
public class Reflective {
  @Deprecated
  public static class Account {
    public int balance;
    public String owner = "owner";

    public int plus(int amount) {
      return balance + amount;
    }
  }

  private static final int CALLS = 1000;
  private static final MethodType INT_TO_INT = MethodType.methodType(int.class, int.class);
  private static final MethodHandle PLUS;
  private static final VarHandle BALANCE;

  static {
    try {
      PLUS = MethodHandles.lookup().findVirtual(Account.class, "plus", INT_TO_INT);
      BALANCE = MethodHandles.lookup().findVarHandle(Account.class, "balance", int.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  private final Account account = new Account();
  private final Method plus = Account.class.getMethod("plus", int.class);
  private final Constructor<Account> constructor = Account.class.getConstructor();
  private final Field balance = Account.class.getField("balance");
  private final Field owner = Account.class.getField("owner");
  private final MethodHandle bound = PLUS.bindTo(account);
  private final Object[] objects = {"text", 1, account, new int[1], 2.0, plus, new Object[0]};
  private final IntUnaryOperator proxy =
      (IntUnaryOperator)
          Proxy.newProxyInstance(
              Reflective.class.getClassLoader(),
              new Class<?>[] {IntUnaryOperator.class},
              (self, method, arguments) -> (Integer) arguments[0] + 1);
  private final ClassValue<Integer> nameLengths =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return type.getName().length();
        }
      };

  public Reflective() throws ReflectiveOperationException {}

  public long methodInvoke() throws Exception {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) sum += (Integer) plus.invoke(account, i % 100);
    return sum;
  }

  public long newInstance() throws Exception {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) sum += constructor.newInstance().owner.length();
    return sum;
  }

  public long fields() throws Exception {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      owner.set(account, owner.get(account));
      sum += balance.getInt(account);
    }
    return sum;
  }

  public long arrays() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      Object array = Array.newInstance(i % 2 == 0 ? int.class : Integer.class, 2);
      Array.set(array, 1, i % 100);
      sum += (Integer) Array.get(array, 1);
    }
    return sum;
  }

  public long findMembers() throws Exception {
    long sum = 0;
    for (int i = 0; i < 100; i++) {
      sum += Account.class.getMethod("plus", int.class).getParameterCount();
      sum += Account.class.getDeclaredFields().length;
    }
    return sum;
  }

  public long forName() throws Exception {
    long sum = 0;
    for (int i = 0; i < 100; i++) sum += Class.forName("java.util.ArrayList").getModifiers();
    return sum;
  }

  public long classQueries() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) {
      Class<?> type = objects[i % objects.length].getClass();
      sum += type.getSimpleName().length() + nameLengths.get(type);
      if (type.isHidden() || type.isEnum() || Comparable.class.isAssignableFrom(type)) sum++;
      if (type.isAnnotationPresent(Deprecated.class)) sum++;
    }
    return sum;
  }

  public long proxyCalls() {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) sum += proxy.applyAsInt(i);
    return sum;
  }

  public long constantHandle() throws Throwable {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) sum = 31 * sum + (int) PLUS.invokeExact(account, i);
    return sum;
  }

  public long variableHandle() throws Throwable {
    long sum = 0;
    for (int i = 0; i < CALLS; i++) sum += (int) bound.invokeExact(i);
    return sum;
  }

  public long adaptedHandle() throws Throwable {
    long sum = 0;
    for (int i = 0; i < 100; i++) sum += (Integer) bound.invokeWithArguments(i);
    return sum;
  }

  public long findHandles() throws Exception {
    long sum = 0;
    for (int i = 0; i < 100; i++) {
      MethodHandle found = MethodHandles.lookup().findVirtual(Account.class, "plus", INT_TO_INT);
      sum += found.type().parameterCount();
    }
    return sum;
  }

  public long varHandle() {
    var fresh = new Account();
    objects[2] = fresh;
    for (int i = 0; i < CALLS; i++) {
      BALANCE.compareAndSet(fresh, (int) BALANCE.getAcquire(fresh), i);
    }
    return fresh.balance;
  }
}
