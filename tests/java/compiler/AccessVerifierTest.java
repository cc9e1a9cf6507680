// modes: default
import jdk.internal.misc.Unsafe;
import support.Child;

/** -XX:+VerifyAccesses lets right accesses pass, and stops at one that Unsafe has made wrong. */
public class AccessVerifierTest {
  static class Point {
    int x;
  }

  static class Misled {
    Point point = new Point();
    int[] numbers = new int[2];

    int sum() {
      return point.x + numbers[1];
    }

    public static void main(String[] args) {
      Misled misled = new Misled();
      for (int i = 0; i < 100_000; i++) misled.sum();
      System.out.println("right accesses passed");
      Unsafe unsafe = Unsafe.getUnsafe();
      unsafe.putReference(misled, unsafe.objectFieldOffset(Misled.class, args[0]), new long[2]);
      misled.sum();
    }
  }

  static Child mislead(String field) throws Exception {
    return Child.java(
        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
        "-XX:+VerifyAccesses",
        "-Xbatch",
        "-XX:-TieredCompilation",
        "-XX:CompileCommand=dontinline,*::sum",
        Misled.class.getName(),
        field);
  }

  public static void main(String[] args) throws Exception {
    String passed = "right accesses passed";
    mislead("point").expect(134, passed, "uses a field of AccessVerifierTest$Point in a [J");
    mislead("numbers").expect(134, passed, "takes a [J for another kind of array");
  }
}
