/** Has a thread whose name is markup, and which is always in one method. */
public class Busy {
  static volatile long sink;

  public static void main(String[] args) {
    new Thread(Busy::spin, "<script>document.title = 'run'</script>").start();
  }

  static void spin() {
    while (true) sink++;
  }
}
