import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** The class library's everyday work: strings, boxes, hash maps and sorting. */
public class Words {
  public static void main(String[] args) {
    Random random = new Random(1);
    Map<String, Integer> counts = new HashMap<>();
    for (int i = 0; i < 5_000_000; i++) {
      StringBuilder word = new StringBuilder();
      for (int left = 2 + random.nextInt(4); left > 0; left--) {
        word.append((char) ('a' + random.nextInt(9)));
      }
      counts.merge(word.toString(), 1, Integer::sum);
    }
    counts.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(3)
        .forEach(System.out::println);
  }
}
