// flags:
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:-QuickCallSites
import static jdk.internal.org.objectweb.asm.Opcodes.ARETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.H_INVOKESTATIC;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.LambdaConversionException;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Type;
import support.Check;
import support.Classes;

/** Lambdas behave the same whether the VM or the library links them. */
public class LambdaTest {
  interface Loose {
    Object get();
  }

  interface Tight {
    String get();
  }

  interface Both extends Loose, Tight {}

  interface WithPrivate {
    private String secret() {
      return "secret";
    }

    default Supplier<String> reveal() {
      return this::secret;
    }
  }

  public static void main(String[] args) throws Exception {
    capturedValuesArrive(1L << 40, 0.5, "text");
    onlyCaptureMakesANewInstance();
    argumentsAndResultsAreAdapted();
    erasedArgumentIsStillCast();
    everyKindOfMethodCanBeReferredTo();
    markersAndBridgesAreImplemented();
    classLooksLikeTheLibrarys(7);
    serializableLambdaSurvivesARoundTrip(3);
    mismatchedSitesGiveTheLibrarysErrors();
  }

  static void capturedValuesArrive(long wide, double real, String text) {
    IntFunction<List<Object>> gather = small -> List.of(wide, real, text, small);
    Check.equal(List.of(1L << 40, 0.5, "text", 2), gather.apply(2));
  }

  static Runnable plain() {
    return () -> {};
  }

  static void onlyCaptureMakesANewInstance() {
    Check.same(plain(), plain());
    Function<Object, Supplier<Object>> capture = value -> () -> value;
    Check.that(capture.apply(1) != capture.apply(1), "two captures");
  }

  static float half(float value) {
    return value / 2;
  }

  static <T> T same(T value) {
    return value;
  }

  static void argumentsAndResultsAreAdapted() {
    Check.equal(1.5, ((LongToDoubleFunction) LambdaTest::half).applyAsDouble(3));
    Check.equal((Object) 48.5f, ((Function<Character, Object>) LambdaTest::half).apply('a'));
    Check.equal(4, ((ToLongFunction<String>) String::length).applyAsLong("four"));
    Check.equal(-2.0, ((ToDoubleFunction<Byte>) LambdaTest::same).applyAsDouble((byte) -2));
    Check.equal(8, ((ToLongFunction<String>) Integer::valueOf).applyAsLong("8"));
    List<String> list = new ArrayList<>();
    ((Consumer<String>) list::add).accept("dropped result");
    Check.equal(1, list.size());
  }

  @SuppressWarnings({"rawtypes", "unchecked"})
  static void erasedArgumentIsStillCast() {
    Function raw = (Function<String, Object>) LambdaTest::same;
    Check.thrown(ClassCastException.class, () -> raw.apply(1));
    Function<Float, Float> unboxing = LambdaTest::half;
    Check.thrown(NullPointerException.class, () -> unboxing.apply(null));
  }

  static void everyKindOfMethodCanBeReferredTo() {
    Check.equal("new", ((Function<String, Object>) StringBuilder::new).apply("new").toString());
    Check.equal(2, ((ToLongFunction<List<?>>) List::size).applyAsLong(List.of(1, 2)));
    Check.equal(List.of(), ((Supplier<Object>) List::of).get());
    Check.equal("[]", ((Function<List<?>, String>) List::toString).apply(List.of()));
    Check.equal("secret", new WithPrivate() {}.reveal().get());
  }

  static void markersAndBridgesAreImplemented() {
    Both both = (Both & RandomAccess) () -> "both";
    Check.that(both instanceof RandomAccess, "marker");
    Check.equal("both", ((Loose) both).get());
    Check.equal("both", ((Tight) both).get());
  }

  static void classLooksLikeTheLibrarys(int captured) throws Exception {
    Class<?> type = ((Supplier<Object>) () -> captured).getClass();
    Check.that(type.getName().matches("LambdaTest\\$\\$Lambda\\$\\d+/0x\\w+"), type.getName());
    Check.that(type.isHidden() && type.isSynthetic(), "hidden and synthetic");
    Check.same(LambdaTest.class, type.getNestHost());
    Check.same(LambdaTest.class.getProtectionDomain(), type.getProtectionDomain());
    Check.same(int.class, type.getDeclaredField("arg$1").getType());
    Check.equal(1, type.getDeclaredMethods().length);
  }

  @SuppressWarnings("unchecked")
  static <T> T roundTrip(T value) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(value);
    return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  static void serializableLambdaSurvivesARoundTrip(long captured) throws Exception {
    Check.equal((Object) 3L, roundTrip((Supplier<Object> & Serializable) () -> captured).get());
    Check.equal("x", roundTrip((Supplier<String> & Serializable) " x "::trim).get());
    Check.thrown(NotSerializableException.class, () -> roundTrip(plain()));
  }

  static Class<?> lambdaOf(String functional, String dynamicType, Handle implementation) {
    Handle metafactory =
        new Handle(
            H_INVOKESTATIC,
            "java/lang/invoke/LambdaMetafactory",
            "metafactory",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
                + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;"
                + "Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)"
                + "Ljava/lang/invoke/CallSite;",
            false);
    ClassWriter writer = Classes.begin("Subject", "java/lang/Object");
    Classes.staticMethod(writer, "make", "()Ljava/lang/Object;", code -> {
      code.visitInvokeDynamicInsn(
          "applyAsInt", "()L" + functional + ";", metafactory,
          Type.getType("(I)I"), implementation, Type.getType(dynamicType));
      code.visitInsn(ARETURN);
    });
    return new Classes().define(writer);
  }

  static Handle inInteger(String name, String descriptor) {
    return new Handle(H_INVOKESTATIC, "java/lang/Integer", name, descriptor, false);
  }

  static void mismatchedSitesGiveTheLibrarysErrors() {
    String operator = "java/util/function/IntUnaryOperator";
    for (Class<?> type :
        List.of(
            lambdaOf("java/lang/Thread", "(I)I", inInteger("signum", "(I)I")),
            lambdaOf(operator, "(J)I", inInteger("signum", "(I)I")),
            lambdaOf(operator, "(I)I", inInteger("sum", "(II)I")),
            lambdaOf(operator, "(I)I", inInteger("parseInt", "(Ljava/lang/String;)I")),
            lambdaOf(operator, "(I)I", inInteger("toUnsignedLong", "(I)J")))) {
      Throwable error = Check.thrown(BootstrapMethodError.class, () -> Classes.call(type, "make"));
      Check.same(LambdaConversionException.class, error.getCause().getClass());
    }
    Class<?> absent = lambdaOf(operator, "(I)I", inInteger("absent", "(I)I"));
    Check.thrown(NoSuchMethodError.class, () -> Classes.call(absent, "make"));
    Class<?> forbidden = lambdaOf(operator, "(I)I", inInteger("stringSize", "(I)I"));
    Check.thrown(IllegalAccessError.class, () -> Classes.call(forbidden, "make"));
  }
}
