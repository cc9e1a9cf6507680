import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Start-up with lambdas, streams, records and string concatenation, which all need linking. */
public class Lambdas {
  record Word(String text, int length) {}

  public static void main(String[] args) {
    List.of("load", "link", "verify", "prepare", "resolve", "initialise").stream()
        .map(text -> new Word(text, text.length()))
        .collect(Collectors.groupingBy(Word::length, TreeMap::new, Collectors.toList()))
        .forEach((length, words) -> System.out.println(length + ": " + words));
  }
}
