import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;
import support.Check;
import support.Classes;

/** The errors of resolution and access control (JVMS 5.4.3, 5.4.4), and their messages. */
public class ResolutionTest {
  static final String STRING = "Ljava/lang/String;";

  public static void main(String[] args) throws Throwable {
    missingMembersAreNamed();
    staticAndInstanceDoNotMix();
    privateMethodNeedsANestmate();
    protectedMethodNeedsASubclass();
    finalFieldBelongsToItsClass();
    failureIsRemembered();
    racingThreadsShareTheFirstOutcome();
    constantValuesArePrepared();
    if (!Boolean.getBoolean("test.reference")) fieldIsFoundPastAnyNumberOfDiamonds();
  }

  static Object run(ClassWriter target, Consumer<MethodVisitor> body) throws Throwable {
    return run(Code.type("Caller", Code.OBJECT), target, body);
  }

  static Object run(ClassWriter caller, ClassWriter target, Consumer<MethodVisitor> body)
      throws Throwable {
    return Classes.call(new Classes().add(target).define(Code.withRun(caller, body)), "run");
  }

  static Consumer<MethodVisitor> callStatic(String holder) {
    return code -> code.visitMethodInsn(INVOKESTATIC, holder, "m", Code.TEXT, false);
  }

  static void readStatic(MethodVisitor code) {
    code.visitFieldInsn(GETSTATIC, "A", "f", STRING);
  }

  static ClassWriter withField(int access, String value) {
    ClassWriter writer = Code.type("A", Code.OBJECT);
    writer.visitField(access, "f", STRING, null, value);
    return writer;
  }

  static void missingMembersAreNamed() {
    ClassWriter empty = Code.type("A", Code.OBJECT);
    Code.fails(NoSuchMethodError.class, "'java.lang.String A.m()'", () -> run(empty, callStatic("A")));
    Code.fails(NoSuchFieldError.class, "f", () -> run(empty, ResolutionTest::readStatic));
  }

  static void staticAndInstanceDoNotMix() {
    Code.fails(IncompatibleClassChangeError.class, "Expected static method", () ->
        run(Code.withM(Code.type("A", Code.OBJECT), ACC_PUBLIC, ""), callStatic("A")));
    Code.fails(IncompatibleClassChangeError.class, "Expected static field A.f", () ->
        run(withField(ACC_PUBLIC, null), ResolutionTest::readStatic));
  }

  static void privateMethodNeedsANestmate() throws Throwable {
    Code.fails(IllegalAccessError.class, "current type is not listed as a nest member", () ->
        callAsNestMember("Someone"));
    Check.equal("secret", callAsNestMember("Caller"));
  }

  static Object callAsNestMember(String listedMember) throws Throwable {
    ClassWriter host = Code.withM(Code.type("A", Code.OBJECT), ACC_PRIVATE | ACC_STATIC, "secret");
    host.visitNestMember(listedMember);
    ClassWriter caller = Code.type("Caller", Code.OBJECT);
    caller.visitNestHost("A");
    return run(caller, host, callStatic("A"));
  }

  static void protectedMethodNeedsASubclass() throws Throwable {
    ClassWriter target = Code.withM(Code.type("p/A", Code.OBJECT), ACC_PROTECTED | ACC_STATIC, "ok");
    Code.fails(IllegalAccessError.class, "class Caller tried to access protected method", () ->
        run(target, callStatic("p/A")));
    Check.equal("ok", run(Code.type("Caller", "p/A"), target, callStatic("p/A")));
  }

  static void finalFieldBelongsToItsClass() {
    Code.fails(IllegalAccessError.class, "Update to static final field A.f attempted from a", () ->
        run(withField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, "x"), code -> {
          readStatic(code);
          code.visitInsn(DUP);
          code.visitFieldInsn(PUTSTATIC, "A", "f", STRING);
        }));
  }

  static void failureIsRemembered() throws Throwable {
    Classes loader = new Classes();
    Class<?> caller = loader.define(Code.withRun(Code.type("Caller", Code.OBJECT),
        code -> code.visitLdcInsn(Type.getObjectType("Late"))));
    Code.fails(NoClassDefFoundError.class, "Late", () -> Classes.call(caller, "run"));
    loader.define(Code.type("Late", Code.OBJECT));
    Throwable again = Code.fails(NoClassDefFoundError.class, "Late", () -> Classes.call(caller, "run"));
    Check.same(ClassNotFoundException.class, again.getCause().getClass());
  }

  /** The loader refuses the first thread that asks, just as it answers the second. */
  static void racingThreadsShareTheFirstOutcome() throws Exception {
    byte[] caller = Code.withRun(Code.type("Caller", Code.OBJECT),
        code -> code.visitLdcInsn(Type.getObjectType("Fickle"))).toByteArray();
    for (int round = 0; round < 100; round++) {
      Method run = new FickleLoader().define(caller).getMethod("run");
      Callable<Boolean> succeeds = () -> {
        try {
          return run.invoke(null) != null;
        } catch (InvocationTargetException refused) {
          return false;
        }
      };
      FutureTask<Boolean> other = new FutureTask<>(succeeds);
      new Thread(other).start();
      Check.equal(succeeds.call(), other.get());
    }
  }

  static class FickleLoader extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    final CyclicBarrier bothInside = new CyclicBarrier(2);

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      if (!name.equals("Fickle")) return super.loadClass(name);
      try {
        if (bothInside.await() == 0) throw new ClassNotFoundException(name);
      } catch (InterruptedException | BrokenBarrierException impossible) {
        throw new AssertionError(impossible);
      }
      return define(Code.type(name, Code.OBJECT).toByteArray());
    }
  }

  /** There are 2^50 paths. HotSpot does not get through such a hierarchy. */
  static void fieldIsFoundPastAnyNumberOfDiamonds() throws Throwable {
    Classes loader = Code.diamonds(50).add(withField(ACC_PUBLIC | ACC_STATIC, "inherited"));
    ClassWriter bottom = Code.withRun(Code.type("Bottom", "A", "Left0"),
        code -> code.visitFieldInsn(GETSTATIC, "Bottom", "f", STRING));
    MethodHandle run = MethodHandles.publicLookup()
        .findStatic(loader.define(bottom), "run", MethodType.methodType(Object.class));
    Check.equal("inherited", (Object) run.invokeExact());
  }

  static void constantValuesArePrepared() throws Throwable {
    Check.same("value", run(withField(ACC_PUBLIC | ACC_STATIC, "value"), ResolutionTest::readStatic));
  }
}
