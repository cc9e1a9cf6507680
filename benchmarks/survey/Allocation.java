import java.lang.ref.WeakReference;

/** Allocation and its collection. survey.py runs this topic under each collector. */
public class Allocation {
  private record Node(Node left, Node right) {}

  private final Object[] recent = new Object[256];
  private final Object[] lasting = new Object[200_000];
  private int next;

  /** Goes through the young generation a few times, since the first use of a page is slow. */
  public Allocation() {
    for (int i = 0; i < 3000; i++) arrays();
  }

  private static Node tree(int depth) {
    return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1));
  }

  public long shortLived() {
    for (int i = 0; i < recent.length; i++) recent[i] = tree(4);
    return recent.length;
  }

  public long arrays() {
    for (int i = 0; i < recent.length; i++) recent[i] = new byte[16 * i];
    return recent.length;
  }

  public long longLived() {
    for (int i = 0; i < 1000; i++) {
      next = (next + 7919) % lasting.length;
      lasting[next] = tree(2);
    }
    return lasting.length;
  }

  public long weakReferences() {
    for (int i = 0; i < recent.length; i++) recent[i] = new WeakReference<>(new Object());
    return recent.length;
  }
}
