import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.Type;
import support.Check;
import support.Classes;

/** What defining a class checks (JVMS 5.3.5), and the class that results. */
public class DefinitionTest {
  public static void main(String[] args) throws Throwable {
    supertypesMustBeOfTheRightKind();
    finalClassesAndMethodsStayFinal();
    sealedClassAdmitsOnlyThoseThatItNames();
    superclassMustBeAccessible();
    classCannotBeItsOwnSupertype();
    attributeOfTheWrongLengthIsNamed();
    nameIsDefinedOncePerLoader();
    handlerIsVerifiedAgainstAllOfALongRange();
    missingSuperclassIsNamed();
    subtypingHoldsAtAnyDepth();
    arraysAreCovariant();
    veryDeepHierarchyOverflowsTheStackCleanly();
    fieldsDoNotOverlapAndSurviveCollection();
    hiddenClassNamesOnlyItself();
  }

  static void refused(Class<? extends Throwable> type, String message, ClassWriter... types) {
    Code.fails(type, message, () -> new Classes().add(types).loadClass("B"));
  }

  static void supertypesMustBeOfTheRightKind() {
    refused(IncompatibleClassChangeError.class, "class B has interface A as super class",
        Code.anInterface("A"), Code.type("B", "A"));
    refused(IncompatibleClassChangeError.class, "B can not implement A",
        Code.type("A", Code.OBJECT), Code.type("B", Code.OBJECT, "A"));
  }

  static void finalClassesAndMethodsStayFinal() {
    refused(IncompatibleClassChangeError.class, "class B cannot inherit from final class A",
        Code.type(ACC_FINAL, "A", Code.OBJECT), Code.type("B", "A"));
    refused(IncompatibleClassChangeError.class, "class B overrides final method A.m()",
        Code.withM(Code.type("A", Code.OBJECT), ACC_FINAL, ""),
        Code.withM(Code.type("B", "A"), 0, ""));
  }

  @SuppressWarnings("deprecation")
  static void sealedClassAdmitsOnlyThoseThatItNames() throws Throwable {
    ClassWriter sealed = Code.type("A", Code.OBJECT);
    sealed.visitPermittedSubclassExperimental("C");
    Check.equal("C", new Classes().add(sealed).define(Code.type("C", "A")).getName());
    refused(IncompatibleClassChangeError.class, "class B cannot inherit from sealed class A",
        sealed, Code.type("B", "A"));
  }

  static void superclassMustBeAccessible() {
    refused(IllegalAccessError.class, "class B cannot access its superclass p.A",
        Code.type(0, "p/A", Code.OBJECT), Code.type("B", "p/A"));
    refused(IllegalAccessError.class, "module java.base does not export sun.net.www to unnamed",
        Code.type("B", "sun/net/www/MessageHeader"));
  }

  static void classCannotBeItsOwnSupertype() {
    refused(ClassCircularityError.class, "", Code.type("B", "B"));
    refused(ClassCircularityError.class, "",
        Code.type("A", "C"), Code.type("B", "A"), Code.type("C", "B"));
  }

  static void attributeOfTheWrongLengthIsNamed() {
    ClassWriter member = Code.type("B", Code.OBJECT);
    member.visitNestHost("A");
    byte[] bytes = member.toByteArray();
    bytes[bytes.length - 3] = 6; // The last attribute now claims more than the file has.
    Code.fails(ClassFormatError.class, "Wrong NestHost attribute length 6",
        () -> new Classes().define(bytes));
  }

  /** The handler reads an int, which for one instruction of its range is a float. */
  static void handlerIsVerifiedAgainstAllOfALongRange() {
    for (int position : new int[] {0, 252, 253, 254, 255, 256, 600, 1000}) {
      ClassWriter writer = Classes.begin(V1_5, ACC_PUBLIC, "A", Code.OBJECT);
      Classes.staticMethod(writer, "run", "(I)I", code -> {
        Label start = new Label(), end = new Label();
        code.visitTryCatchBlock(start, end, end, null);
        code.visitLabel(start);
        for (int i = 0; i < position; i++) code.visitInsn(NOP);
        code.visitInsn(FCONST_0);
        code.visitVarInsn(FSTORE, 0);
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, 0);
        for (int i = position; i < 1000; i++) code.visitInsn(NOP);
        code.visitInsn(ICONST_0);
        code.visitInsn(IRETURN);
        code.visitLabel(end);
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IRETURN);
      });
      Check.thrown(VerifyError.class, () -> Class.forName("A", true, new Classes().add(writer)));
    }
  }

  static void nameIsDefinedOncePerLoader() {
    Classes loader = new Classes();
    loader.define(Code.type("A", Code.OBJECT));
    Code.fails(LinkageError.class, "attempted duplicate class definition for A.",
        () -> loader.define(Code.type("A", Code.OBJECT)));
  }

  static void missingSuperclassIsNamed() {
    Throwable error = Code.fails(NoClassDefFoundError.class, "p/Gone",
        () -> new Classes().define(Code.type("A", "p/Gone")));
    Check.same(ClassNotFoundException.class, error.getCause().getClass());
  }

  static void subtypingHoldsAtAnyDepth() {
    Classes loader = new Classes();
    Class<?>[] chain = new Class<?>[20];
    for (int i = 0; i < chain.length; i++) {
      chain[i] = loader.define(Code.type("C" + i, i == 0 ? Code.OBJECT : "C" + (i - 1)));
    }
    for (int i = 0; i < chain.length; i++) {
      for (int j = 0; j < chain.length; j++) {
        Check.equal(i <= j, chain[i].isAssignableFrom(chain[j]));
        Check.equal(i <= j, chain[i].arrayType().isAssignableFrom(chain[j].arrayType()));
      }
    }
  }

  static void arraysAreCovariant() {
    Check.that(new String[0][0] instanceof Comparable[][], "an interface of the element");
    Check.that(new int[0][0] instanceof Cloneable[], "an interface of the component");
    Check.that(new Runnable[0][0] instanceof Object[][], "Object above an interface");
    Check.that(!Object[].class.isInstance(new int[0]), "primitives are not objects");
    Check.that(!Comparable[].class.isInstance(new String[0][0]), "dimensions count");
    Object deepest = Array.newInstance(String.class, new int[255]);
    Check.that(Object[][][].class.isInstance(deepest), "the deepest array");
    Check.thrown(ClassNotFoundException.class, () -> Class.forName("[".repeat(256) + "I"));
  }

  static void veryDeepHierarchyOverflowsTheStackCleanly() throws InterruptedException {
    Classes loader = new Classes();
    Class<?>[] leaf = {loader.define(Code.type("C0", Code.OBJECT))};
    for (int i = 1; i < 1500; i++) leaf[0] = loader.define(Code.type("C" + i, "C" + (i - 1)));
    Throwable[] thrown = new Throwable[1];
    Thread shallow = new Thread(null, () -> {
      thrown[0] = Check.thrown(StackOverflowError.class, () -> Array.newInstance(leaf[0], 0));
    }, "shallow", 150_000);
    shallow.start();
    shallow.join();
    Check.that(thrown[0] != null, "making the array classes overflows");
  }

  static void fieldsDoNotOverlapAndSurviveCollection() throws Throwable {
    String[] descriptors = {"B", "J", "Ljava/lang/String;", "S", "I"};
    Classes loader = new Classes();
    Class<?> leaf = null;
    for (int depth = 0; depth < 4; depth++) {
      ClassWriter writer = Code.type("C" + depth, depth == 0 ? Code.OBJECT : "C" + (depth - 1));
      for (int i = 0; i < 1 + depth * 67; i++) {
        int access = i % 7 == 6 ? ACC_PUBLIC | ACC_STATIC : ACC_PUBLIC;
        writer.visitField(access, "f" + depth + "_" + i, descriptors[i % 5], null, null);
      }
      leaf = loader.define(writer);
    }
    Object object = leaf.getConstructor().newInstance();
    Field[] fields = leaf.getFields();
    for (int i = 0; i < fields.length; i++) fields[i].set(object, valueFor(fields[i], i));
    System.gc();
    for (int i = 0; i < fields.length; i++) {
      Check.equal(valueFor(fields[i], i), fields[i].get(object));
    }
  }

  static Object valueFor(Field field, int number) {
    if (field.getType() == byte.class) return (byte) ~number;
    if (field.getType() == short.class) return (short) ~number;
    if (field.getType() == int.class) return ~number;
    if (field.getType() == long.class) return (long) ~number;
    return String.valueOf(number);
  }

  static void hiddenClassNamesOnlyItself() throws Throwable {
    byte[] bytes = Code.withRun(Code.type("Ghost", Code.OBJECT),
        code -> code.visitLdcInsn(Type.getObjectType("Ghost"))).toByteArray();
    Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    Check.that(hidden.getName().startsWith("Ghost/0x"), hidden.getName());
    Check.equal("[L" + hidden.getName() + ";", hidden.arrayType().getName());
    Check.same(hidden, Classes.call(hidden, "run"));
    Check.thrown(ClassNotFoundException.class, () -> Class.forName("Ghost"));
  }
}
