/** A program that spends its time entering one compiled method. */
public class Recursion {
  public static void main(String[] args) {
    while (true) fibonacci(40);
  }

  static int fibonacci(int n) {
    return n <= 2 ? 1 : fibonacci(n - 1) + fibonacci(n - 2);
  }
}
