import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import support.Check;
import support.Child;

// releases: 17 21 25
// modes: default
/** What a native agent sees of the heap, of stacks and of compiled code. */
public class ProfilerTest {
  public static void main(String[] args) throws Exception {
    String library = System.getProperty("java.library.path") + "/libProfiler.so";
    Child.java("-Xbatch", "-agentpath:" + library + "=given", "ProfilerTest$Main")
        .expect(0, "options: given", "asked for data", "unloaded");
  }

  public static class Main {
    Object next;

    public static void main(String[] args) throws Exception {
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
      Check.equal(1, countTaggedSecondElements(null));
      Check.equal(1, countTaggedSecondElements(first));
      Check.that(collections() > 0, "the collection was announced");

      for (int i = 0; i < 20_000; i++) Check.equal(i, Math.abs(-i));
      boolean isCompiling = !System.getProperty("java.vm.info").contains("interpreted");
      Check.that(isCompiling == compiledMethods() > 0, "compiled code is announced");
      threadsMayEndWhileAnAgentUsesTheirState();
      methodOfAnUnloadedClassIsInvalid();
      Child.tool("jcmd", Long.toString(ProcessHandle.current().pid()), "JVMTI.data_dump").expect(0);
    }

    static void threadsMayEndWhileAnAgentUsesTheirState() throws InterruptedException {
      for (int i = 0; i < 300; i++) {
        Thread thread = new Thread();
        thread.start();
        while (useState(thread)) Thread.yield();
        thread.join();
        Check.that(!useState(thread), "a thread that has ended is refused");
      }
    }

    static void methodOfAnUnloadedClassIsInvalid() throws Exception {
      long id = methodOfAHiddenClass();
      System.gc();
      Check.that(!isValid(id), "the ID is refused");
    }

    static long methodOfAHiddenClass() throws Exception {
      Class<?> hidden = MethodHandles.lookup().defineHiddenClass(ClassFiles.of("Debuggee"), true).lookupClass();
      long id = idOf(hidden.getDeclaredMethod("warm"));
      Check.that(isValid(id), "the ID is good while " + hidden + " lives");
      return id;
    }

    static native int countTaggedSecondElements(Object start);

    static native boolean useState(Thread thread);

    static native long idOf(Method method);

    static native boolean isValid(long method);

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
