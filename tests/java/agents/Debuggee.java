/** The program that DebuggerTest drives. */
public class Debuggee {
  static int calls;

  public static void main(String[] args) {
    long sum = 0;
    for (int i = 0; i < 60_000; i++) sum += outer(i);
    System.out.println("outer: " + outer(-1) + ", " + greeting());
    try {
      fail();
    } catch (IllegalStateException expected) {
      calls = -1;
    }
    System.out.println("forced: " + forced());
  }

  static int outer(int number) {
    int offset = 100;
    StringBuilder unused = new StringBuilder("kept");
    if (number % 1000 == 0 || number < 0) pause(number);
    return inner(number) + offset;
  }

  static void pause(int number) {
    if (number < 0) warm();
  }

  static void warm() {}

  static int inner(int value) {
    int doubled = value * 2;
    return doubled;
  }

  static String greeting() {
    return "ver-A";
  }

  static void fail() {
    throw new IllegalStateException();
  }

  static int forced() {
    return 1;
  }
}
