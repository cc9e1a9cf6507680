import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.Classes;

/** The initialisation procedure of JVMS 5.5. */
public class InitializationTest {
  static final List<String> order = new ArrayList<>();
  static final CountDownLatch started = new CountDownLatch(1);

  public static void main(String[] args) throws Throwable {
    supertypesWithDefaultMethodsComeFirst();
    failureMakesTheClassAndItsSubclassesErroneous();
    otherThreadsWaitForTheInitializer();
    initializersNestHundredsDeep();
    if (!Boolean.getBoolean("test.reference")) interfaceIsVisitedOnceHoweverManyPathsLeadToIt();
  }

  static void initializersNestHundredsDeep() throws Exception {
    int depth = 300;
    Classes loader = new Classes();
    for (int i = 0; i <= depth; i++) {
      ClassWriter link = Code.type("Link" + i, Code.OBJECT);
      String next = i < depth ? "Link" + (i + 1) : Code.OBJECT;
      Classes.staticMethod(link, "<clinit>", "()V", code -> {
        Code.construct(code, next);
        code.visitInsn(Opcodes.RETURN);
      });
      loader.add(link);
    }
    Class.forName("Link0", true, loader);
  }

  /** HotSpot does not finish this. */
  static void interfaceIsVisitedOnceHoweverManyPathsLeadToIt() throws Exception {
    Class.forName("Bottom", true, Code.diamonds(50).add(Code.type("Bottom", Code.OBJECT, "Left0")));
  }

  static boolean note(String name) {
    return order.add(name);
  }

  interface WithDefault {
    boolean NOTED = note("WithDefault");

    default void m() {}
  }

  interface Plain extends WithDefault {
    boolean NOTED = note("Plain");
  }

  static class Base {
    static final boolean BASE = note("Base");
  }

  static class Derived extends Base implements Plain {
    static final boolean DERIVED = note("Derived");
  }

  static void supertypesWithDefaultMethodsComeFirst() {
    Check.equal(0, new Derived[0].length);
    Check.equal(List.of(), order);
    new Derived();
    Check.equal(List.of("Base", "WithDefault", "Derived"), order);
  }

  static class Broken {
    static int number = Integer.parseInt("none");
  }

  static class BrokenChild extends Broken {}

  static void failureMakesTheClassAndItsSubclassesErroneous() {
    Throwable first = Check.thrown(ExceptionInInitializerError.class, Broken::new);
    Check.same(NumberFormatException.class, first.getCause().getClass());
    Throwable later = Code.fails(NoClassDefFoundError.class,
        "Could not initialize class InitializationTest$Broken", BrokenChild::new);
    Check.contains("NumberFormatException", later.getCause().getMessage());
    Check.contains("[in thread \"main\"]", later.getCause().getMessage());
    Code.fails(NoClassDefFoundError.class, "$BrokenChild", BrokenChild::new);
  }

  static class Slow {
    static int value;

    static {
      started.countDown();
      for (int i = 0; i < 1000; i++) Thread.yield();
      value = 42;
    }
  }

  static void otherThreadsWaitForTheInitializer() throws InterruptedException {
    new Thread(Slow::new).start();
    started.await();
    Check.equal(42, Slow.value);
  }
}
