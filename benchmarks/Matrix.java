import java.util.Random;

/** Tight loops over arrays: repeated matrix multiplication. */
public class Matrix {
  static final int SIZE = 400;

  public static void main(String[] args) {
    Random random = new Random(1);
    double[][] factor = new double[SIZE][];
    for (int i = 0; i < SIZE; i++) factor[i] = random.doubles(SIZE, 0, 2.0 / SIZE).toArray();
    double[][] power = factor;
    for (int round = 0; round < 20; round++) power = multiply(power, factor);
    System.out.println(power[0][0]);
  }

  static double[][] multiply(double[][] left, double[][] right) {
    double[][] product = new double[SIZE][SIZE];
    for (int i = 0; i < SIZE; i++) {
      for (int k = 0; k < SIZE; k++) {
        for (int j = 0; j < SIZE; j++) product[i][j] += left[i][k] * right[k][j];
      }
    }
    return product;
  }
}
