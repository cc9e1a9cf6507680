import java.nio.file.Path;

/**
 * Uses the parts of the JDK that most programs use, so that the boot image has their classes and
 * code. Its argument is a folder to write in.
 */
public class Training {
  private static final int ROUNDS = 60;

  public static void main(String[] args) throws Exception {
    Path scratch = Path.of(args[0]);
    long total = 0;
    for (int round = 0; round < ROUNDS; round++) {
      total += Data.use(round) + Text.use(round) + Dynamic.use(round);
      total += Storage.use(scratch, round) + Concurrency.use(round);
    }
    System.out.println("Trained: " + total);
  }
}
