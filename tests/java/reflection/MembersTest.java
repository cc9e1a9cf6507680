import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Field;
import java.lang.reflect.MalformedParametersException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.Classes;

/** Reflected fields, methods, parameters and annotations. */
public class MembersTest {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Tag {
    String text() default "none";

    int small() default 1;

    long large() default 1L << 40;

    float single() default 0.5f;

    double precise() default -0.25;
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Typed {}

  @Tag(text = "sample")
  static class Sample {
    static final Object INITIALIZED = new Object();
    @Tag public volatile @Typed int count;

    Sample() {}

    @Tag(small = 7)
    <T> @Typed List<T> first(@Tag T item, long... rest) throws IOException {
      return null;
    }
  }

  record Point(int x) {}

  public static void main(String[] args) throws Exception {
    methodShowsItsWholeDeclaration();
    annotationsKeepTheirValuesAndDefaults();
    injectedFieldsAreInvisible();
    recordFieldCannotBeWritten();
    parameterNamesComeFromTheClassFile();
    missingTypeFailsTheListing();
  }

  static Method first() throws Exception {
    return Sample.class.getDeclaredMethod("first", Object.class, long[].class);
  }

  static void methodShowsItsWholeDeclaration() throws Exception {
    Check.equal(
        "<T> java.util.List<T> MembersTest$Sample.first(T,long...) throws java.io.IOException",
        first().toGenericString());
    Check.same("first", first().getName());
    Check.equal(1, Sample.class.getDeclaredMethods().length);
    Check.equal(1, Sample.class.getDeclaredConstructors().length);
    Check.equal(0, Sample.class.getConstructors().length);
  }

  static void annotationsKeepTheirValuesAndDefaults() throws Exception {
    Tag tag = first().getAnnotation(Tag.class);
    Check.equal(
        List.of("none", 7, 1L << 40, 0.5f, -0.25),
        List.of(tag.text(), tag.small(), tag.large(), tag.single(), tag.precise()));
    Check.equal("sample", Sample.class.getAnnotation(Tag.class).text());
    Check.equal(1, first().getParameterAnnotations()[0].length);
    Check.that(first().getAnnotatedReturnType().isAnnotationPresent(Typed.class), "return type");
    Field count = Sample.class.getField("count");
    Check.that(count.isAnnotationPresent(Tag.class), "field");
    Check.that(count.getAnnotatedType().isAnnotationPresent(Typed.class), "field type");
  }

  static void injectedFieldsAreInvisible() throws Exception {
    for (Class<?> type : List.of(Class.class, Class.forName("java.lang.invoke.MemberName"))) {
      Check.that(!Arrays.toString(type.getDeclaredFields()).contains("vm_"), type.getName());
    }
  }

  static void recordFieldCannotBeWritten() throws Exception {
    Field x = Point.class.getDeclaredField("x");
    x.setAccessible(true);
    Check.equal(3, x.getInt(new Point(3)));
    Check.thrown(IllegalAccessException.class, () -> x.setInt(new Point(3), 4));
  }

  static Method methodWithParameter(String name) {
    ClassWriter writer = Classes.begin("Named", "java/lang/Object");
    int access = Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE;
    writer.visitMethod(access, "run", "(I)V", null, null).visitParameter(name, Opcodes.ACC_FINAL);
    return new Classes().define(writer).getDeclaredMethods()[0];
  }

  static void parameterNamesComeFromTheClassFile() {
    Check.equal("final int size", methodWithParameter("size").getParameters()[0].toString());
    Check.equal("arg0", methodWithParameter(null).getParameters()[0].getName());
    Check.thrown(MalformedParametersException.class, methodWithParameter("a.b")::getParameters);
  }

  static void missingTypeFailsTheListing() {
    ClassWriter writer = Classes.begin("Holder", "java/lang/Object");
    writer.visitField(0, "lost", "LMissing;", null, null);
    Class<?> holder = new Classes().define(writer);
    Check.equal(0, holder.getFields().length);
    Check.thrown(NoClassDefFoundError.class, holder::getDeclaredFields);
  }
}
