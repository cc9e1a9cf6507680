import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams and lambdas. */
public class Pipelines {
  private final List<String> words = List.of(Data.words(1000));

  public long primitives() {
    return IntStream.range(0, 5000).filter(i -> i % 3 == 0).mapToLong(i -> (long) i * i).sum();
  }

  public long filterAndCollect() {
    return words.stream().filter(word -> word.length() > 4).map(String::length).toList().size();
  }

  public long groupBy() {
    return words.stream()
        .collect(Collectors.groupingBy(String::length, Collectors.counting()))
        .hashCode();
  }

  public long flatMap() {
    return words.stream().flatMapToInt(String::chars).distinct().count();
  }

  public long manyShortStreams() {
    long count = 0;
    for (int i = 0; i < 300; i++) {
      if (words.subList(i, i + 4).stream().anyMatch(word -> word.startsWith("a"))) count++;
    }
    return count;
  }

  public long optionals() {
    long sum = 0;
    for (String word : words) {
      sum += Optional.of(word).filter(w -> w.length() > 3).map(String::length).orElse(0);
    }
    return sum;
  }

  public long parallel() {
    return words.parallelStream().mapToLong(word -> word.repeat(4).hashCode()).sum();
  }
}
