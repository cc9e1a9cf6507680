import java.security.Permission;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import support.Check;

public class CallsTest {
  static final String DESCRIBED = "true -2 65535 -4 5 1099511627776 1.5 -2.25 text";

  interface Named {
    int CONSTANT = Integer.parseInt("7");

    default String name() {
      return "default";
    }
  }

  static class Base implements Named {
    int value = 1;

    String origin() {
      return "base";
    }
  }

  static class Derived extends Base {
    static int value = 2;

    @Override
    String origin() {
      return "derived";
    }
  }

  public static void main(String[] args) {
    System.loadLibrary("Calls");
    Check.equal(new String[] {DESCRIBED, DESCRIBED, DESCRIBED}, describeInEachForm());
    callsSelectAsBytecodeDoes(new Derived());
    fieldsAreFoundByTheirSort(new Derived());
    missingMembersThrow();
    errorsSayWhatWasAskedFor();
    pendingExceptionOutlastsCleanUp();
    Check.equal("from C", Check.thrown(IllegalStateException.class, CallsTest::fail).getMessage());
    Check.equal(3, Initializing.ANSWER);
    namesAreMangled();
    registrationOverridesLookUp();
    recursionThroughNativeCodeOverflowsCleanly();
    attachingThreadIsHiddenUntilConstructed();
  }

  static String describe(
      boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
    return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + l;
  }

  static native String[] describeInEachForm();

  static native void callsSelectAsBytecodeDoes(Derived derived);

  static native void fieldsAreFoundByTheirSort(Derived derived);

  static native void missingMembersThrow();

  static native void findMethod(String name, String descriptor);

  static native void findField(String name, String descriptor);

  static native void store(Object[] array, int index, Object value);

  static void errorsSayWhatWasAskedFor() {
    Check.equal(
        "static LCallsTest;.fail()I",
        Check.thrown(NoSuchMethodError.class, () -> findMethod("fail", "()I")).getMessage());
    Check.equal(
        "CallsTest.DESCRIBED I",
        Check.thrown(NoSuchFieldError.class, () -> findField("DESCRIBED", "I")).getMessage());
    Check.equal(
        "type mismatch: can not store java.lang.String to int[1][]",
        Check.thrown(ArrayStoreException.class, () -> store(new int[2][], 1, "")).getMessage());
  }

  static native void pendingExceptionOutlastsCleanUp();

  static native void fail();

  /** Its initialiser waits for another thread, whose call of it from C must not wait in turn. */
  static class Initializing {
    static final int ANSWER = askFromAnotherThread();

    static int answer() {
      return 3;
    }
  }

  static native long findAnswer(Class<?> holder);

  static native int callAnswer(Class<?> holder, long method);

  static int askFromAnotherThread() {
    long method = findAnswer(Initializing.class);
    return CompletableFuture.supplyAsync(() -> callAnswer(Initializing.class, method)).join();
  }

  static native int over_loaded(int[] array);

  static native int over_loaded(String string);

  static native int é$();

  static native void unbound(int argument);

  static void namesAreMangled() {
    Check.equal(1, over_loaded(new int[0]));
    Check.equal(2, over_loaded(""));
    Check.equal(3, é$());
    Throwable error = Check.thrown(UnsatisfiedLinkError.class, () -> unbound(0));
    Check.equal("'void CallsTest.unbound(int)'", error.getMessage());
  }

  static native int answer();

  static native void register(boolean isRegistered);

  static void registrationOverridesLookUp() {
    Check.equal(1, answer());
    register(true);
    Check.equal(2, answer());
    register(false);
    Check.equal(1, answer());
  }

  static native void recurse();

  static void recursionThroughNativeCodeOverflowsCleanly() {
    Check.thrown(StackOverflowError.class, CallsTest::recurse);
  }

  static native void attachAndDetach();

  /** Runs in the constructor of the attaching thread, and asks another thread what it sees. */
  @SuppressWarnings("removal")
  static class Onlooker extends SecurityManager {
    volatile Boolean sawUnfinished;

    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkAccess(ThreadGroup group) {
      Thread current = Thread.currentThread();
      if (current.getId() != 0 || sawUnfinished != null) return;
      sawUnfinished =
          CompletableFuture.supplyAsync(() -> Thread.getAllStackTraces().containsKey(current), POOL)
              .join();
    }
  }

  static final ThreadPoolExecutor POOL = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);

  @SuppressWarnings("removal")
  static void attachingThreadIsHiddenUntilConstructed() {
    POOL.prestartCoreThread();
    try {
      Onlooker onlooker = new Onlooker();
      System.setSecurityManager(onlooker);
      attachAndDetach();
      Check.equal(false, onlooker.sawUnfinished);
    } finally {
      POOL.shutdown();
    }
  }
}
