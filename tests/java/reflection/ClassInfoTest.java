import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Set;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.Classes;

/** What java.lang.Class says of a class and its relatives. */
public class ClassInfoTest {
  protected static final class Member implements Runnable, Serializable {
    public void run() {}
  }

  sealed interface Shape permits Circle, Square {}

  record Circle(double radius, List<String> tags) implements Shape {}

  record Square() implements Shape {}

  public static void main(String[] args) throws Exception {
    nestedClassHasItsSourceModifiers();
    arraysExtendObjectAndShareTheirElementsVisibility();
    primitiveTypesAreAssignableOnlyToThemselves();
    localClassKnowsItsMethod();
    enclosingMethodAloneMakesNoLocalClass();
    membersAndTheirOuterClassAgree();
    recordListsItsComponentsInOrder();
    falseClaimOfMembershipIsRefused();
    circularClaimsOfMembershipAreIgnored();
    missingRelativesAreLeftOut();
  }

  static void nestedClassHasItsSourceModifiers() {
    Check.equal("protected static final", Modifier.toString(Member.class.getModifiers()));
    Check.equal(new Class<?>[] {Runnable.class, Serializable.class}, Member.class.getInterfaces());
    Check.same("ClassInfoTest$Member", Member.class.getName());
  }

  static void arraysExtendObjectAndShareTheirElementsVisibility() {
    Check.same(Object.class, Member[][].class.getSuperclass());
    Check.same(null, Runnable.class.getSuperclass());
    Check.equal("protected abstract final", Modifier.toString(Member[][].class.getModifiers()));
    Check.equal(new Class<?>[] {Cloneable.class, Serializable.class}, int[].class.getInterfaces());
    Check.equal(0, int[].class.getDeclaredMethods().length);
  }

  static void primitiveTypesAreAssignableOnlyToThemselves() {
    Check.that(int.class.isAssignableFrom(int.class), "int from int");
    Check.that(!long.class.isAssignableFrom(int.class), "long from int");
    Check.that(!Object.class.isAssignableFrom(int.class), "Object from int");
    Check.that(!int.class.isInstance(1), "a box is no int");
    Check.thrown(NullPointerException.class, () -> Object.class.isAssignableFrom(null));
  }

  static void localClassKnowsItsMethod() {
    class Local {}
    Check.equal("localClassKnowsItsMethod", Local.class.getEnclosingMethod().getName());
    Check.equal("Local", Local.class.getSimpleName());
    Check.same(null, Local.class.getDeclaringClass());
    Check.equal("", new Object() {}.getClass().getSimpleName());
  }

  static void enclosingMethodAloneMakesNoLocalClass() {
    ClassWriter shrunk = Classes.begin("Shrunk$1", "java/lang/Object");
    shrunk.visitOuterClass("java/lang/Object", "toString", "()Ljava/lang/String;");
    Class<?> type = new Classes().define(shrunk);
    Check.same(null, type.getEnclosingClass());
    Check.equal("Shrunk$1", type.getSimpleName());
  }

  static void membersAndTheirOuterClassAgree() {
    Check.equal(
        Set.of(Member.class, Shape.class, Circle.class, Square.class),
        Set.of(ClassInfoTest.class.getDeclaredClasses()));
    for (int asked = 0; asked < 2; asked++) {
      Check.same(ClassInfoTest.class, Member.class.getDeclaringClass());
      Check.same(null, ClassInfoTest.class.getDeclaringClass());
    }
    Check.same(ClassInfoTest.class, Member.class.getNestMembers()[0]);
    Check.that(Member.class.isNestmateOf(Circle.class), "members share a nest");
    Check.equal(new Class<?>[] {Circle.class, Square.class}, Shape.class.getPermittedSubclasses());
    Check.same(null, Runnable.class.getPermittedSubclasses());
  }

  static void recordListsItsComponentsInOrder() throws Exception {
    RecordComponent[] components = Circle.class.getRecordComponents();
    Check.equal("double radius", components[0].toString());
    Check.equal("java.util.List<java.lang.String>", components[1].getGenericType().toString());
    Check.equal(2.5, (double) components[0].getAccessor().invoke(new Circle(2.5, null)));
    Check.equal(0, Square.class.getRecordComponents().length);
    Check.same(null, Member.class.getRecordComponents());
  }

  static void falseClaimOfMembershipIsRefused() throws Exception {
    ClassWriter claimant = Classes.begin("Claimant", "java/lang/Object");
    claimant.visitInnerClass("Claimant", "Stranger", "Claimant", Opcodes.ACC_STATIC);
    Classes loader = new Classes().add(claimant, Classes.begin("Stranger", "java/lang/Object"));
    Throwable thrown =
        Check.thrown(
            IncompatibleClassChangeError.class, loader.loadClass("Claimant")::getDeclaringClass);
    Check.equal("Stranger and Claimant disagree on InnerClasses attribute", thrown.getMessage());
  }

  static void circularClaimsOfMembershipAreIgnored() throws Exception {
    ClassWriter egg = Classes.begin("Egg", "java/lang/Object");
    ClassWriter hen = Classes.begin("Hen", "java/lang/Object");
    for (ClassWriter each : new ClassWriter[] {egg, hen}) {
      each.visitInnerClass("Egg", "Hen", "Egg", Opcodes.ACC_STATIC);
      each.visitInnerClass("Hen", "Egg", "Hen", Opcodes.ACC_STATIC);
    }
    Class<?> cls = new Classes().add(egg, hen).loadClass("Egg");
    Check.equal(null, cls.getDeclaringClass());
    Check.equal("Egg", cls.getCanonicalName());
  }

  @SuppressWarnings("deprecation")
  static void missingRelativesAreLeftOut() {
    ClassWriter writer = Classes.begin("Host", "java/lang/Object");
    writer.visitNestMember("Missing");
    writer.visitNestMember("java/lang/String");
    writer.visitPermittedSubclassExperimental("Missing");
    Class<?> host = new Classes().define(writer);
    Check.equal(new Class<?>[] {host}, host.getNestMembers());
    Check.equal(0, host.getPermittedSubclasses().length);
  }
}
