/** Says which VM runs it. */
public class Name {
  public static void main(String[] args) {
    System.out.println(System.getProperty("java.vm.name"));
  }
}
