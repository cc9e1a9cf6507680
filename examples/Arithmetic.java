/**
 * Watch (a + b) * 10 on the operand stack. Run it under `bromo inspect`, open the Stepper, and stop
 * in Arithmetic.compute.
 */
public class Arithmetic {
  record Pair(int a, int b) {}

  public static void main(String[] args) throws InterruptedException {
    Pair pair = new Pair(1, 2);
    System.out.println("(1 + 2) * 10 = " + compute(pair.a(), pair.b()));
    while (compute(pair.a(), pair.b()) == 30) Thread.sleep(100);
  }

  static int compute(int a, int b) {
    int result = (a + b) * 10;
    return result;
  }
}
