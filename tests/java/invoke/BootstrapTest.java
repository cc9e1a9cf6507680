import static java.lang.invoke.MethodType.methodType;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_NATIVE;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_STATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.ACC_VARARGS;
import static jdk.internal.org.objectweb.asm.Opcodes.ARETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.H_INVOKESTATIC;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Type;
import support.Check;
import support.Classes;

/** Dynamically computed call sites and constants (JVMS 5.4.3.6). */
public class BootstrapTest {
  static final String OBJECT = "Ljava/lang/Object;";
  static final Handle BOOTSTRAP =
      new Handle(
          H_INVOKESTATIC,
          "BootstrapTest",
          "bootstrap",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;" + OBJECT + "[" + OBJECT + ")"
              + OBJECT,
          false);
  static final AtomicInteger runs = new AtomicInteger();
  static final CyclicBarrier bothInside = new CyclicBarrier(2);

  /** The name says what to do. */
  public static Object bootstrap(
      MethodHandles.Lookup lookup, String name, Object type, Object... arguments) throws Exception {
    int run = runs.incrementAndGet();
    if (name.equals("race")) bothInside.await();
    Object value =
        switch (name) {
          case "fail" -> throw new IllegalStateException("run " + run);
          case "silent" -> throw new LinkageError();
          case "null" -> null;
          case "array" -> new int[] {1, 2};
          case "list" -> Arrays.asList(arguments);
          default -> run;
        };
    if (type instanceof Class) return value;
    return new ConstantCallSite(MethodHandles.constant(Object.class, value));
  }

  public static void main(String[] args) throws Throwable {
    eachInstructionIsLinkedOnce();
    argumentsOfEveryKindAreResolved();
    nullAndArrayArgumentsArriveAsTheyAre();
    failureIsRemembered();
    repeatedFailureNamesItsConstant();
    racingThreadsAgree();
    unresolvableHandleIsALinkageError();
    lambdaOfVariableArityNeedsAnArray();
  }

  static Class<?> returning(Consumer<MethodVisitor> value) {
    runs.set(0);
    ClassWriter writer = Classes.begin("Subject", "java/lang/Object");
    for (String name : List.of("first", "second")) {
      Classes.staticMethod(writer, name, "()" + OBJECT, value.andThen(c -> c.visitInsn(ARETURN)));
    }
    return new Classes().define(writer);
  }

  static Class<?> withCallSite(String name, Object... arguments) {
    return returning(
        code -> code.visitInvokeDynamicInsn(name, "()" + OBJECT, BOOTSTRAP, arguments));
  }

  static Class<?> withConstant(Object constant) {
    return returning(code -> code.visitLdcInsn(constant));
  }

  static ConstantDynamic dynamic(String name, Object... arguments) {
    return new ConstantDynamic(name, OBJECT, BOOTSTRAP, arguments);
  }

  static List<Object> callInTurn(Class<?> type) throws Throwable {
    return Arrays.asList(
        Classes.call(type, "first"), Classes.call(type, "second"), Classes.call(type, "first"));
  }

  static void eachInstructionIsLinkedOnce() throws Throwable {
    Check.equal(List.of(1, 2, 1), callInTurn(withCallSite("count")));
    Check.equal(List.of(1, 1, 1), callInTurn(withConstant(dynamic("count"))));
    Check.equal(Arrays.asList(null, null, null), callInTurn(withConstant(dynamic("null"))));
    Check.equal(1, runs.get());
  }

  static void argumentsOfEveryKindAreResolved() throws Throwable {
    Class<?> type =
        withCallSite(
            "list", -1, 2L, 3f, 4.0, "text", Type.getType("[I"), Type.getType("(J)V"), BOOTSTRAP);
    List<?> arguments = (List<?>) Classes.call(type, "first");
    Check.equal(
        List.of(-1, 2L, 3f, 4.0, "text", int[].class, methodType(void.class, long.class)),
        arguments.subList(0, 7));
    Check.equal(4, ((MethodHandle) arguments.get(7)).type().parameterCount());
  }

  static void nullAndArrayArgumentsArriveAsTheyAre() throws Throwable {
    List<?> lone = (List<?>) Classes.call(withCallSite("list", dynamic("array")), "first");
    Check.equal(new Object[] {new int[] {1, 2}}, lone.toArray());
    List<?> pair = (List<?>) Classes.call(withCallSite("list", dynamic("null"), 1), "first");
    Check.equal(Arrays.asList(null, 1), pair);
  }

  static void failureIsRemembered() {
    for (Class<?> type : List.of(withCallSite("fail"), withConstant(dynamic("fail")))) {
      runs.set(0);
      Throwable first = Check.thrown(BootstrapMethodError.class, () -> Classes.call(type, "first"));
      Check.equal("run 1", first.getCause().getMessage());
      Check.thrown(BootstrapMethodError.class, () -> Classes.call(type, "first"));
      Check.equal(1, runs.get());
    }
  }

  static void repeatedFailureNamesItsConstant() {
    Class<?> type = withConstant(dynamic("silent"));
    Throwable first = Check.thrown(LinkageError.class, () -> Classes.call(type, "first"));
    Throwable second = Check.thrown(LinkageError.class, () -> Classes.call(type, "second"));
    Check.equal(null, first.getMessage());
    Check.equal("silent", second.getMessage());
    Check.equal("second", second.getStackTrace()[0].getMethodName());
  }

  static void racingThreadsAgree() throws Throwable {
    for (Class<?> type : List.of(withCallSite("race"), withConstant(dynamic("race")))) {
      FutureTask<Object> other = new FutureTask<>(() -> type.getMethod("first").invoke(null));
      new Thread(other).start();
      Check.same(Classes.call(type, "first"), other.get());
    }
  }

  static void unresolvableHandleIsALinkageError() {
    Class<?> absent = withConstant(new Handle(H_INVOKESTATIC, "Subject", "absent", "()V", false));
    Check.thrown(NoSuchMethodError.class, () -> Classes.call(absent, "first"));
    Class<?> mislabelled =
        withConstant(new Handle(H_INVOKESTATIC, "Subject", "first", "()" + OBJECT, true));
    Check.thrown(IncompatibleClassChangeError.class, () -> Classes.call(mislabelled, "first"));
    Class<?> hidden = withConstant(Type.getType("(Ljava/lang/AbstractStringBuilder;)V"));
    Check.thrown(IllegalAccessError.class, () -> Classes.call(hidden, "first"));
  }

  static void lambdaOfVariableArityNeedsAnArray() {
    String factoryType =
        methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class)
            .appendParameterTypes(MethodType.class, MethodHandle.class, MethodType.class)
            .toMethodDescriptorString();
    Handle factory =
        new Handle(
            H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory", factoryType, false);
    Handle body = new Handle(H_INVOKESTATIC, "Subject", "body", "()V", false);
    Type run = Type.getType("()V");
    ClassWriter writer = Classes.begin("Subject", "java/lang/Object");
    writer.visitMethod(ACC_STATIC | ACC_NATIVE | ACC_VARARGS, "body", "()V", null, null);
    Consumer<MethodVisitor> lambda =
        code -> code.visitInvokeDynamicInsn("run", "()Ljava/lang/Runnable;", factory, run, body, run);
    Classes.staticMethod(writer, "first", "()" + OBJECT, lambda.andThen(c -> c.visitInsn(ARETURN)));
    Class<?> type = new Classes().define(writer);
    Check.thrown(IllegalAccessError.class, () -> Classes.call(type, "first"));
  }
}
