/** Allocation, recursion and collection: short-lived trees beside a long-lived one. */
public class Trees {
  record Node(Node left, Node right) {
    static Node grow(int depth) {
      return depth == 0 ? new Node(null, null) : new Node(grow(depth - 1), grow(depth - 1));
    }

    int size() {
      return left == null ? 1 : 1 + left.size() + right.size();
    }
  }

  public static void main(String[] args) {
    Node lasting = Node.grow(19);
    long nodes = 0;
    for (int round = 0; round < 2000; round++) nodes += Node.grow(10 + round % 7).size();
    System.out.println(nodes + lasting.size());
  }
}
