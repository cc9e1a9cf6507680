import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** What the language itself does: dispatch, type tests, boxes, enums and records. */
public class Language {
  private interface Shape {
    int size();
  }

  private record Dot(int size) implements Shape {}

  private record Line(int size, String name) implements Shape {}

  private record Ring(int size, double radius) implements Shape {}

  private record Tile(int size, long colour) implements Shape {}

  private record Star(int size) implements Shape, Cloneable {}

  private final int[] numbers = Data.ints(1000, 100_000);
  private final String[] words = Data.words(1000);
  private final Shape[] shapes = Arrays.stream(numbers).mapToObj(Language::shape).toArray(Shape[]::new);
  private final List<List<Integer>> lists = new ArrayList<>();
  private volatile int published;

  public Language() {
    for (int i = 0; i < 100; i++) {
      List<Integer> list = List.of(i, 2, 3, 4);
      lists.addAll(List.of(list, new ArrayList<>(list), new LinkedList<>(list), list.subList(1, 3)));
    }
  }

  private static Shape shape(int number) {
    return switch (number % 5) {
      case 0 -> new Dot(number);
      case 1 -> new Line(number, "line");
      case 2 -> new Ring(number, 0.5);
      case 3 -> new Tile(number, 7);
      default -> new Star(number);
    };
  }

  public long interfaceCalls() {
    long sum = 0;
    for (Shape shape : shapes) sum += shape.size();
    return sum;
  }

  public long typeTests() {
    long sum = 0;
    for (Object shape : shapes) {
      if (shape instanceof Comparable || shape instanceof Iterable) sum--;
      else if (shape instanceof Cloneable) sum++;
      else if (shape instanceof Line line) sum += line.name.length();
    }
    return sum;
  }

  public long arrayStores() {
    Object[] copy = new Shape[shapes.length];
    for (int i = 0; i < copy.length; i++) copy[copy.length - 1 - i] = shapes[i];
    return ((Shape) copy[0]).size();
  }

  public long mixedIterators() {
    long sum = 0;
    for (List<Integer> list : lists) {
      for (int number : list) sum += number;
    }
    return sum;
  }

  public long boxedSums() {
    Long sum = 0L;
    Double half = 0.0;
    for (Integer number : numbers) {
      sum += number;
      half += number / 2.0;
    }
    return sum + half.longValue();
  }

  public long variableArguments() {
    long sum = 0;
    for (int i = 0; i < numbers.length; i++) sum += Objects.hash(numbers[i], words[i], 0.5);
    return sum;
  }

  public long recordMethods() {
    long sum = 0;
    for (int i = 0; i < 200; i++) {
      sum += shapes[i].hashCode() + (shapes[i].equals(shape(numbers[i])) ? 1 : 0);
      if (i % 10 == 0) sum += shapes[i].toString().length();
    }
    return sum;
  }

  public long enums() {
    long sum = 0;
    for (int number : numbers) {
      TimeUnit unit = TimeUnit.values()[number % 7];
      if (EnumSet.of(TimeUnit.DAYS, TimeUnit.HOURS).contains(TimeUnit.valueOf(unit.name()))) sum++;
    }
    return sum;
  }

  public long composedFunctions() {
    Function<Integer, Integer> function = Function.identity();
    for (int i = 0; i < 4; i++) function = function.andThen(x -> x + 1).compose(x -> x ^ 5);
    long sum = 0;
    for (int number : numbers) sum += function.apply(number);
    return sum;
  }

  public long chainedComparators() {
    String[] sorted = words.clone();
    Arrays.sort(sorted, Comparator.comparingInt(String::length).thenComparing(Comparator.reverseOrder()));
    return sorted[0].hashCode();
  }

  public long immutableCollections() {
    long sum = 0;
    for (int i = 0; i < 200; i++) {
      sum += Map.of("a", i, "b", 2, "c", 3).get("a") + (Set.of(i, -1, -2).contains(7) ? 1 : 0);
      sum += List.copyOf(lists.get(i)).size();
    }
    return sum;
  }

  public long volatileFields() {
    published = 0;
    for (int number : numbers) published += number;
    return published;
  }
}
