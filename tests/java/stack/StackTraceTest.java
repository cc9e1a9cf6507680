import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.Classes;

/** The traces of throwables and of other threads. */
public class StackTraceTest {
  static class Custom extends RuntimeException {
    @Override
    public Throwable fillInStackTrace() {
      return super.fillInStackTrace();
    }
  }

  public static void main(String[] args) throws Throwable {
    traceStartsWhereTheThrowableWasMade();
    traceIsTheSameOnceTheCodeIsHot();
    lambdaPlumbingIsHidden();
    libraryFrameNamesItsModule();
    deepTraceIsCutShort();
    traceKeepsItsClassesLoaded();
    otherThreadIsSeenWhereItWaits();
  }

  static Throwable nested(int depth) {
    return depth == 0 ? new Custom() : nested(depth - 1);
  }

  static void traceStartsWhereTheThrowableWasMade() {
    StackTraceElement first = new Custom().getStackTrace()[0];
    StackTraceElement second = new Custom().getStackTrace()[0];
    Check.equal("traceStartsWhereTheThrowableWasMade", first.getMethodName());
    Check.equal("StackTraceTest.java", first.getFileName());
    Check.equal(first.getLineNumber() + 1, second.getLineNumber());
  }

  static void traceIsTheSameOnceTheCodeIsHot() {
    StackTraceElement[] cold = null;
    for (int i = 0; i <= 5_000; i++) {
      Throwable throwable = nested(3);
      if (i == 0) cold = throwable.getStackTrace();
      if (i % 500 == 0) Check.equal(cold, throwable.getStackTrace());
    }
  }

  static void lambdaPlumbingIsHidden() {
    Supplier<Throwable> supplier = Custom::new;
    Check.equal("lambdaPlumbingIsHidden", supplier.get().getStackTrace()[0].getMethodName());
  }

  static void libraryFrameNamesItsModule() {
    Throwable thrown = Check.thrown(IllegalMonitorStateException.class, new Object()::notify);
    Check.equal(
        "java.base/java.lang.Object.notify(Native Method)", thrown.getStackTrace()[0].toString());
  }

  static void deepTraceIsCutShort() {
    Check.equal(1024, nested(1500).getStackTrace().length);
  }

  static Throwable madeInDisposableClass() throws Throwable {
    ClassWriter writer = Classes.begin("Disposable", "java/lang/Object");
    Classes.staticMethod(writer, "make", "()Ljava/lang/Object;", code -> {
      code.visitTypeInsn(Opcodes.NEW, "java/lang/Error");
      code.visitInsn(Opcodes.DUP);
      code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Error", "<init>", "()V", false);
      code.visitInsn(Opcodes.ARETURN);
    });
    Class<?> type = new Classes().define(writer);
    disposable = new WeakReference<>(type);
    return (Throwable) Classes.call(type, "make");
  }

  static WeakReference<Class<?>> disposable;

  static void traceKeepsItsClassesLoaded() throws Throwable {
    Throwable throwable = madeInDisposableClass();
    System.gc();
    Check.that(disposable.get() != null, "the class is still there");
    Check.equal("Disposable.make(Unknown Source)", throwable.getStackTrace()[0].toString());
  }

  static synchronized void blockedHere() {}

  static void otherThreadIsSeenWhereItWaits() throws Exception {
    Thread other = new Thread(StackTraceTest::blockedHere);
    synchronized (StackTraceTest.class) {
      other.start();
      while (other.getState() != Thread.State.BLOCKED) Thread.yield();
      Check.equal("blockedHere", other.getStackTrace()[0].getMethodName());
      Check.equal("blockedHere", Thread.getAllStackTraces().get(other)[0].getMethodName());
    }
    other.join();
    Check.equal(0, other.getStackTrace().length);
  }
}
