import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;

/** Several loaders and several threads: constraints, locks and races. */
public class LoadersTest {
  public static void main(String[] args) throws Throwable {
    loadersMustAgreeOnASignature();
    constraintBindsALaterDefinition();
    conflictingDefaultsAreReportedAsSuch();
    onlyASerialLoaderIsLocked();
    racingThreadsGetOneBootClass();
    cycleLoadedFromBothEndsIsDetected();
  }

  /** Defines the given classes itself, and leaves the others to its parent. */
  static class Own extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    private final Map<String, ClassWriter> types;

    Own(ClassLoader parent, Map<String, ClassWriter> types) {
      super(parent);
      this.types = types;
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      if (!types.containsKey(name)) return super.loadClass(name);
      synchronized (getClassLoadingLock(name)) {
        beforeDefining();
        byte[] bytes = types.get(name).toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
      }
    }

    void beforeDefining() {}
  }

  /** A child whose Caller passes a Shared to the parent's Api. Each has its own Shared. */
  static ClassLoader childWithItsOwnShared() {
    ClassWriter api = Code.type("Api", Code.OBJECT);
    Classes.staticMethod(api, "take", "(LShared;)V", code -> code.visitInsn(RETURN));
    ClassWriter caller = Code.withRun(Code.type("Caller", Code.OBJECT), code -> {
      code.visitInsn(ACONST_NULL);
      code.visitMethodInsn(INVOKESTATIC, "Api", "take", "(LShared;)V", false);
      code.visitLdcInsn("called");
    });
    ClassWriter shared = Code.type("Shared", Code.OBJECT);
    return new Own(new Classes().add(api, shared), Map.of("Caller", caller, "Shared", shared));
  }

  static void loadersMustAgreeOnASignature() throws Throwable {
    ClassLoader child = childWithItsOwnShared();
    child.loadClass("Shared");
    child.getParent().loadClass("Shared");
    Code.fails(LinkageError.class, "when resolving method 'void Api.take(Shared)'", () ->
        Classes.call(child.loadClass("Caller"), "run"));
  }

  static void constraintBindsALaterDefinition() throws Throwable {
    ClassLoader child = childWithItsOwnShared();
    Check.equal("called", Classes.call(child.loadClass("Caller"), "run"));
    child.loadClass("Shared");
    Code.fails(LinkageError.class, "wants to load class Shared. A different class", () ->
        child.getParent().loadClass("Shared"));
  }

  static ClassWriter withSharedDefault(String name) {
    ClassWriter writer = Code.anInterface(name);
    Classes.method(writer, ACC_PUBLIC, "m", "()LShared;", code -> {
      code.visitInsn(ACONST_NULL);
      code.visitInsn(ARETURN);
    });
    return writer;
  }

  static void conflictingDefaultsAreReportedAsSuch() throws Throwable {
    ClassWriter shared = Code.type("Shared", Code.OBJECT);
    ClassWriter both = Code.withRun(Code.type("Both", Code.OBJECT, "I", "J"), code -> {
      Code.construct(code, "Both");
      code.visitMethodInsn(INVOKEVIRTUAL, "Both", "m", "()LShared;", false);
    });
    for (String own : new String[] {"I", "J"}) {
      ClassLoader parent = new Classes().add(withSharedDefault("I"), withSharedDefault("J"), shared);
      ClassLoader child =
          new Own(parent, Map.of("Both", both, "Shared", shared, own, withSharedDefault(own)));
      parent.loadClass("Shared");
      child.loadClass("Shared");
      Code.fails(IncompatibleClassChangeError.class, "Conflicting default methods: I.m J.m", () ->
          Classes.call(child.loadClass("Both"), "run"));
    }
  }

  static class LockWatcher extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      throw new ClassNotFoundException("locked: " + Thread.holdsLock(this));
    }
  }

  static void onlyASerialLoaderIsLocked() {
    Code.fails(ClassNotFoundException.class, "locked: false", () ->
        Class.forName("A", false, new LockWatcher()));
    Code.fails(ClassNotFoundException.class, "locked: true", () ->
        Class.forName("A", false, new LockWatcher() {}));
  }

  interface Racer {
    Object run(int number) throws Throwable;
  }

  /** What the threads returned, and the classes of what they threw. */
  static Set<Object> race(int count, Racer racer) throws InterruptedException {
    Set<Object> outcomes = ConcurrentHashMap.newKeySet();
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      int number = i;
      threads[i] = new Thread(() -> {
        try {
          outcomes.add(racer.run(number));
        } catch (Throwable thrown) {
          outcomes.add(thrown.getClass());
        }
      });
      threads[i].start();
    }
    for (Thread thread : threads) thread.join();
    return outcomes;
  }

  static void racingThreadsGetOneBootClass() throws Throwable {
    for (String name : new String[] {"javax.swing.JTable", "[[Ljavax.swing.JTree;"}) {
      CyclicBarrier start = new CyclicBarrier(4);
      Set<Object> outcomes = race(4, number -> {
        start.await();
        return Class.forName(name, false, null);
      });
      Check.equal(Set.of(Class.forName(name, false, null)), outcomes);
    }
  }

  static void cycleLoadedFromBothEndsIsDetected() throws Throwable {
    CyclicBarrier bothLocked = new CyclicBarrier(2);
    Set<Thread> arrived = ConcurrentHashMap.newKeySet();
    ClassLoader loader = new Own(null, Map.of("A", Code.type("A", "B"), "B", Code.type("B", "A"))) {
      static {
        registerAsParallelCapable();
      }

      @Override
      void beforeDefining() {
        try {
          if (arrived.add(Thread.currentThread())) bothLocked.await();
        } catch (Exception e) {
          throw new AssertionError(e);
        }
      }
    };
    Check.equal(Set.of(ClassCircularityError.class),
        race(2, number -> Class.forName(number == 0 ? "A" : "B", false, loader)));
  }
}
