import support.Check;
import support.Child;

// modes: default
/** What a native agent sees of the heap, of stacks and of compiled code. */
public class ProfilerTest {
  public static void main(String[] args) throws Exception {
    String library = System.getProperty("java.library.path") + "/libProfiler.so";
    Child.java("-Xbatch", "-agentpath:" + library + "=given", "ProfilerTest$Main")
        .expect(0, "options: given", "unloaded");
  }

  public static class Main {
    Object next;

    public static void main(String[] args) throws InterruptedException {
      Main first = new Main();
      first.next = new Main[] {new Main(), first};
      Check.equal(2, countInstances(Main.class, null));
      Check.equal(2, countInstances(Main.class, first));
      Check.equal("main", callerName());

      tag(new Object(), 5);
      tag(first, 7);
      System.gc();
      while (freedTags() == 0) Thread.sleep(1);
      Check.equal(5, freedTags());
      Check.equal(7, tagOf(first));
      Check.that(collections() > 0, "the collection was announced");

      for (int i = 0; i < 20_000; i++) Check.equal(i, Math.abs(-i));
      boolean isCompiling = !System.getProperty("java.vm.info").contains("interpreted");
      Check.that(isCompiling == compiledMethods() > 0, "compiled code is announced");
    }

    /** In the whole heap, or those that `start` leads to. */
    static native int countInstances(Class<?> type, Object start);

    static native String callerName();

    static native void tag(Object object, long tag);

    static native long tagOf(Object object);

    static native long freedTags();

    static native int collections();

    static native int compiledMethods();
  }
}
