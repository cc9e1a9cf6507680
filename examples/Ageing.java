import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Watch objects age in the survivor spaces until they are promoted. Run it under `bromo inspect`
 * with -Xmn16m -XX:MaxTenuringThreshold=6, and open the Heap view.
 */
public class Ageing {
  static byte[] garbage;

  public static void main(String[] args) throws InterruptedException {
    Queue<byte[]> recent = new ArrayDeque<>();
    while (true) {
      for (int i = 0; i < 1000; i++) garbage = new byte[1000];
      recent.add(new byte[4000]);
      if (recent.size() > 1000) recent.remove();
      Thread.sleep(20);
    }
  }
}
