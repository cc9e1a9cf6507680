/** A program for DebuggerTest, whose frame is replaced on the stack by compiled code. */
public class HotLoop {
  static long sum;

  public static void main(String[] args) {
    long wide = 1L << 40;
    String text = "kept";
    for (int i = 1; i <= 200_000; i++) step(i);
  }

  static void step(int i) {
    sum += i;
    if (i == 200_000) finish();
  }

  static void finish() {}
}
