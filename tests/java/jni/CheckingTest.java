import support.Check;
import support.Child;

// modes: default
/** -Xcheck:jni. */
public class CheckingTest {
  public static void main(String[] args) throws Exception {
    Check.equal("", Child.java("-Xcheck:jni", "DataTest").expect(0).output());
    Child.java("-Xcheck:jni", "CallsTest").expect(0);
    stops("deleted", "CallStaticVoidMethodV is given a reference that was deleted");
    stops("kind", "DeleteGlobalRef is given another kind of reference");
    stops("class", "GetSuperclass needs a class, not a int[]");
    stops("field", "Mistakes.count, which holds int");
    stops("static", "which is static");
    stops("id", "an invalid method ID");
    stops("elements", "GetByteArrayElements is given a int[]");
    stops("overrun", "wrote past the last element");
    stops("result", "which returns int");
    // Unchecked, that mistake is harmless as long as the result is not used.
    Child.java("CheckingTest$Mistakes", "result").expect(0);
    make("careless").expect(0, "GetArrayLength is called between GetPrimitiveArrayCritical",
        "FindClass needs a name like", "GetStaticIntField is called with an exception pending",
        "\tat CheckingTest$Mistakes.make");
  }

  static Child make(String mistake) throws Exception {
    return Child.java("-Xcheck:jni", "CheckingTest$Mistakes", mistake);
  }

  static void stops(String mistake, String message) throws Exception {
    make(mistake).expect(134, "FATAL ERROR in native method", message);
  }

  static class Mistakes {
    static int count;

    public static void main(String[] args) {
      System.loadLibrary("Mistakes");
      make(args[0]);
    }

    static void take(double number, Object object) {}

    static int number() {
      return 0x12345678;
    }

    static native void make(String mistake);
  }
}
