import java.util.HashMap;
import java.util.Map;

/**
 * A cache that forgets nothing. Ask `bromo explain PID` twice while it runs, or give it -Xmx64m and
 * let the OutOfMemoryError explain itself.
 */
public class Leak {
  record Order(long id, String customer) {}

  static class Cache {
    static final Map<Long, Order> entries = new HashMap<>();
  }

  public static void main(String[] args) throws InterruptedException {
    for (long id = 0; ; id++) {
      Cache.entries.put(id, new Order(id, "customer " + id));
      if (id % 1000 == 0) Thread.sleep(10);
    }
  }
}
