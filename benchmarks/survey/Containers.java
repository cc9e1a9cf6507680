import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;

/** Collections and arrays. */
public class Containers {
  private record Cell(int row, String column) {}

  private static class Point implements Cloneable {
    int x = 1;
    long y = 2;
    String label = "origin";

    Point copy() throws CloneNotSupportedException {
      return (Point) clone();
    }
  }

  private final int[] numbers = Data.ints(1000, 5000);
  private final String[] words = Data.words(1000);
  private final List<String> wordList = new ArrayList<>(List.of(words));
  private final Object[] kept = new Object[1000];

  public long arrayList() {
    var list = new ArrayList<Integer>();
    for (int number : numbers) list.add(number);
    long sum = 0;
    for (int number : list) sum += number;
    return sum;
  }

  public long hashMap() {
    var map = new HashMap<String, Integer>();
    for (String word : words) map.merge(word, 1, Integer::sum);
    long sum = 0;
    for (String word : words) sum += map.get(word);
    return sum;
  }

  public long recordKeys() {
    var cells = new HashSet<Cell>();
    for (int i = 0; i < numbers.length; i++) cells.add(new Cell(numbers[i] % 16, words[i % 32]));
    return cells.size();
  }

  public long treeMap() {
    var map = new TreeMap<String, Integer>();
    for (String word : words) map.put(word, word.length());
    return map.headMap("m").size();
  }

  public long lruCache() {
    var cache =
        new LinkedHashMap<Integer, String>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
            return size() > 100;
          }
        };
    for (int number : numbers) cache.computeIfAbsent(number % 200, key -> words[key]);
    return cache.hashCode();
  }

  public long identityMap() {
    var map = new IdentityHashMap<Object, String>();
    for (String word : words) map.put(new Object(), word);
    return map.size();
  }

  public long weakMap() {
    var map = new WeakHashMap<String, String>();
    for (String word : words) map.put(word, word);
    return map.size();
  }

  public long enumMap() {
    var map = new EnumMap<TimeUnit, Integer>(TimeUnit.class);
    for (int number : numbers) map.merge(TimeUnit.values()[number % 7], 1, Integer::sum);
    return map.get(TimeUnit.DAYS);
  }

  public long queues() {
    var heap = new PriorityQueue<Integer>();
    var deque = new ArrayDeque<Integer>();
    for (int number : numbers) heap.add(number);
    while (!heap.isEmpty()) deque.addFirst(heap.poll());
    return deque.peekFirst();
  }

  public long bitSet() {
    var bits = new BitSet();
    for (int number : numbers) bits.flip(number);
    long sum = bits.cardinality();
    for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1)) sum += i;
    return sum;
  }

  public long sortInts() {
    int[] sorted = numbers.clone();
    Arrays.sort(sorted);
    return Arrays.hashCode(sorted);
  }

  public long sortObjects() {
    var sorted = new ArrayList<>(wordList);
    sorted.sort(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
    return sorted.get(500).hashCode();
  }

  public long copySmallArrays() {
    for (int i = 0; i < 900; i++) kept[i] = Arrays.copyOfRange(words, i, i + i % 16);
    return ((String[]) kept[15]).length;
  }

  public long copyLargeArrays() {
    for (int i = 0; i < 100; i++) kept[i] = Arrays.copyOf(numbers, numbers.length + i);
    return ((int[]) kept[99]).length;
  }

  public long toTypedArray() {
    for (int i = 0; i < 20; i++) kept[i] = wordList.toArray(new String[0]);
    return ((String[]) kept[0]).length;
  }

  public long cloneObjects() throws CloneNotSupportedException {
    var point = new Point();
    for (int i = 0; i < kept.length; i++) kept[i] = point = point.copy();
    return point.x + point.y + point.label.length();
  }

  public long matrices() {
    for (int i = 0; i < 200; i++) kept[i] = new int[4 + i % 4][8];
    return ((int[][]) kept[3]).length;
  }

  public long fillAndCompare() {
    int[] left = new int[24];
    int[] right = new int[24];
    long equal = 0;
    for (int number : numbers) {
      Arrays.fill(left, number % 3);
      if (Arrays.equals(left, right)) equal++;
    }
    return equal;
  }
}
