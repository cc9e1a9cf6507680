// flags: -XX:MaxMetaspaceSize=24m
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;

/** When classes go (JLS 12.7), and what happens when they cannot. */
public class UnloadingTest {
  static Object anchor;

  public static void main(String[] args) throws Throwable {
    instanceKeepsItsClass();
    initiatingLoaderKeepsTheClass();
    hiddenClassGoesUnlessItIsStrong();
    rememberedFailureDoesNotKeepItsCaller();
    liveClassesExhaustMetaspaceAndDeadOnesDoNot();
  }

  static boolean survivesCollection(Reference<?> reference) {
    System.gc();
    return !reference.refersTo(null);
  }

  static void goesWithTheAnchor(Reference<?> type) {
    Check.that(survivesCollection(type), "the class lives while it is anchored");
    anchor = null;
    Check.that(!survivesCollection(type), "the class goes with its anchor");
  }

  static Reference<?> anchorAnArray() {
    Class<?> type = new Classes().define(Code.type("A", Code.OBJECT));
    anchor = java.lang.reflect.Array.newInstance(type, 0);
    return new WeakReference<>(type);
  }

  static void instanceKeepsItsClass() {
    goesWithTheAnchor(anchorAnArray());
  }

  static Reference<?> anchorAnInitiatingLoader() throws ClassNotFoundException {
    ClassLoader forgetful = new ClassLoader() {
      @Override
      protected Class<?> findClass(String name) {
        return new Classes().define(Code.type(name, Code.OBJECT));
      }
    };
    anchor = forgetful;
    return new WeakReference<>(Class.forName("A", false, forgetful));
  }

  static void initiatingLoaderKeepsTheClass() throws ClassNotFoundException {
    goesWithTheAnchor(anchorAnInitiatingLoader());
  }

  static Reference<?> hiddenClass(ClassOption... options) throws IllegalAccessException {
    byte[] bytes = Code.type("Ghost", Code.OBJECT).toByteArray();
    return new WeakReference<>(
        MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass());
  }

  static void hiddenClassGoesUnlessItIsStrong() throws IllegalAccessException {
    Check.that(!survivesCollection(hiddenClass()), "a weak hidden class goes");
    Check.that(survivesCollection(hiddenClass(ClassOption.STRONG)), "a strong one stays");
  }

  /** The failure is first met with a class of another loader on the stack, which is returned. */
  static Reference<?> failBelowAnotherLoader(Class<? extends Error> error, Runnable failing) {
    ClassWriter caller = Code.type("Caller", Code.OBJECT);
    Classes.staticMethod(caller, "call", "(Ljava/lang/Runnable;)V", code -> {
      code.visitVarInsn(ALOAD, 0);
      code.visitMethodInsn(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V", true);
      code.visitInsn(RETURN);
    });
    Class<?> type = new Classes().define(caller);
    Check.thrown(error, () -> Classes.call(type, "call", failing));
    return new WeakReference<>(type);
  }

  static class Broken {
    static int number = Integer.parseInt("none");
  }

  static void rememberedFailureDoesNotKeepItsCaller() throws ReflectiveOperationException {
    ClassWriter library = Code.type("Library", Code.OBJECT, "java/lang/Runnable");
    Classes.method(library, ACC_PUBLIC, "run", "()V", code -> {
      Code.construct(code, "Missing");
      code.visitInsn(RETURN);
    });
    Runnable needsMissing = (Runnable) new Classes().define(library).getConstructor().newInstance();
    failsAgainWithoutItsCaller(NoClassDefFoundError.class, needsMissing);
    failsAgainWithoutItsCaller(ExceptionInInitializerError.class, Broken::new);
  }

  static void failsAgainWithoutItsCaller(Class<? extends Error> firstError, Runnable failing) {
    Check.that(!survivesCollection(failBelowAnotherLoader(firstError, failing)), "the caller goes");
    Throwable again = Check.thrown(NoClassDefFoundError.class, failing::run);
    Check.that(again.getCause().getStackTrace().length > 0, "the cause has a stack trace");
  }

  static byte[] largeClass() {
    ClassWriter writer = Code.type("Large", Code.OBJECT);
    for (int i = 0; i < 8; i++) {
      Classes.staticMethod(writer, "m" + i, "()V", code -> {
        for (int j = 0; j < 30_000; j++) code.visitInsn(NOP);
        code.visitInsn(RETURN);
      });
    }
    return writer.toByteArray();
  }

  static void liveClassesExhaustMetaspaceAndDeadOnesDoNot() {
    byte[] bytes = largeClass();
    List<Class<?>> kept = new ArrayList<>();
    Code.fails(OutOfMemoryError.class, "Metaspace", () -> {
      try {
        while (true) kept.add(new Classes().define(bytes));
      } finally {
        kept.clear();
      }
    });
    for (int i = 0; i < 300; i++) Check.equal("Large", new Classes().define(bytes).getName());
  }
}
