import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

/** Collections, streams and numbers. */
class Data {
  enum Size { SMALL, MEDIUM, LARGE }

  record Item(String name, int count, double weight, Size size) {}

  static long use(int seed) {
    Random random = new Random(seed);
    List<Item> items = IntStream.range(0, 50)
        .mapToObj(i -> new Item("item" + random.nextInt(40), i, random.nextDouble(), Size.values()[i % 3]))
        .collect(Collectors.toCollection(ArrayList::new));
    return maps(items) + collections(items) + streams(items) + numbers(random);
  }

  static int maps(List<Item> items) {
    int total = 0;
    for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new TreeMap<>(),
        new LinkedHashMap<>(), new Hashtable<>(), new WeakHashMap<>(), new IdentityHashMap<>(),
        new ConcurrentHashMap<>(), Collections.synchronizedMap(new HashMap<>()))) {
      for (Item item : items) {
        map.merge(item.name(), 1, Integer::sum);
        map.computeIfAbsent(item.size().name(), String::length);
        map.putIfAbsent(item.name(), 0);
        if (map.containsKey(item.name())) map.put(item.name(), map.get(item.name()) + 1);
      }
      for (var entry : Collections.unmodifiableMap(map).entrySet()) total += entry.getValue();
      for (String key : new ArrayList<>(map.keySet())) total += map.remove(key);
    }
    return total;
  }

  static int collections(List<Item> items) {
    int total = EnumSet.allOf(Size.class).size() + new EnumMap<>(Map.of(Size.SMALL, 1)).size();
    for (Collection<String> names : List.<Collection<String>>of(new ArrayList<>(), new LinkedList<>(),
        new ArrayDeque<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(), new Vector<>(),
        new PriorityQueue<>(), new CopyOnWriteArrayList<>(), new ConcurrentLinkedQueue<>())) {
      items.forEach(item -> names.add(item.name()));
      for (String name : names) total += names.contains(name) ? 1 : 0;
      String[] sorted = names.toArray(new String[0]);
      Arrays.sort(sorted);
      names.removeIf(name -> name.endsWith("1"));
      total += Set.copyOf(names).size() + Arrays.asList(sorted).hashCode() + names.toString().length();
    }
    items.sort(Comparator.comparing(Item::name).thenComparingInt(Item::count).reversed());
    return total + new HashSet<>(items).size() + items.get(0).toString().length();
  }

  static long streams(List<Item> items) {
    Map<Size, Long> bySize = items.stream().collect(Collectors.groupingBy(Item::size, Collectors.counting()));
    String names = items.stream().filter(item -> item.count() > 5).map(Item::name).distinct().sorted()
        .limit(20).collect(Collectors.joining(", "));
    double heaviest = items.stream().mapToDouble(Item::weight).max().orElse(0);
    return bySize.size() + names.chars().sum() + Math.round(heaviest)
        + items.stream().flatMap(item -> Stream.of(item, item)).toList().size()
        + items.stream().collect(Collectors.toMap(Item::count, Item::name)).size()
        + items.stream().findFirst().map(Item::count).orElseThrow();
  }

  static long numbers(Random random) {
    int[] values = random.ints(200, 0, 1000).toArray();
    Arrays.sort(values);
    BitSet bits = new BitSet();
    for (int value : values) bits.set(value);
    BigDecimal price = new BigDecimal("19.99").multiply(BigDecimal.valueOf(values[7]))
        .divide(BigDecimal.TEN, 2, RoundingMode.HALF_UP);
    return bits.cardinality() + price.toString().length()
        + BigInteger.valueOf(values[99]).pow(30).toString().length();
  }
}
