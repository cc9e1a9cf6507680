import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;

/** Which method a call runs (JVMS 5.4.5, 5.4.6), in hierarchies that javac would refuse. */
public class SelectionTest {
  static final int PACKAGE = 0;

  public static void main(String[] args) throws Throwable {
    packagePrivateMethodIsOverriddenOnlyFromItsPackage();
    overridingIsTransitive();
    narrowedMethodKeepsItsOwnOverriders();
    oldClassDoesNotReachPastANarrowedMethod();
    privateAndStaticMethodsOverrideNothing();
    mostSpecificDefaultWins();
    subclassMayBringAMoreSpecificDefault();
    unrelatedDefaultsConflict();
    redeclaringAbstractHidesTheDefault();
    onlyInvokeinterfaceNeedsAPublicMethod();
    virtualHandleNeedsNoPublicMethod();
    superCallStartsAtTheDirectSuperclass();
    superCallPassesOverAStaticMethod();
  }

  static ClassWriter type(String name, String superName, int access) {
    return Code.withM(Code.type(name, superName), access, name);
  }

  static ClassWriter withDefault(String name, String... interfaces) {
    return Code.withM(Code.anInterface(name, interfaces), ACC_PUBLIC, name);
  }

  /** Calls `named.m()` on a new `receiver`, from the package of `named`. */
  static Object call(int op, String named, String receiver, ClassWriter... types) throws Throwable {
    ClassWriter caller = Code.withRun(Code.type(named + "Caller", Code.OBJECT), code -> {
      Code.construct(code, receiver);
      code.visitMethodInsn(op, named, "m", Code.TEXT, op == INVOKEINTERFACE);
    });
    return Classes.call(new Classes().add(types).define(caller), "run");
  }

  static void packagePrivateMethodIsOverriddenOnlyFromItsPackage() throws Throwable {
    ClassWriter[] types = {
      type("p/A", Code.OBJECT, PACKAGE), type("q/B", "p/A", PACKAGE), type("p/C", "q/B", PACKAGE)
    };
    Check.equal("p/A", call(INVOKEVIRTUAL, "p/A", "q/B", types));
    Check.equal("p/C", call(INVOKEVIRTUAL, "p/A", "p/C", types));
    Check.equal("q/B", call(INVOKEVIRTUAL, "q/B", "p/C", types));
  }

  static void overridingIsTransitive() throws Throwable {
    Check.equal("q/C", call(INVOKEVIRTUAL, "p/A", "q/C", type("p/A", Code.OBJECT, PACKAGE),
        type("p/B", "p/A", ACC_PUBLIC), type("q/C", "p/B", ACC_PUBLIC)));
  }

  static void narrowedMethodKeepsItsOwnOverriders() throws Throwable {
    ClassWriter[] types = {
      type("p/A", Code.OBJECT, ACC_PUBLIC), type("q/B", "p/A", PACKAGE), type("r/C", "q/B", PACKAGE)
    };
    Check.equal("r/C", call(INVOKEVIRTUAL, "p/A", "r/C", types));
    Check.equal("q/B", call(INVOKEVIRTUAL, "q/B", "r/C", types));
  }

  static void oldClassDoesNotReachPastANarrowedMethod() throws Throwable {
    ClassWriter old = Classes.begin(V1_6, ACC_PUBLIC, "r/C", "q/B");
    Classes.constructor(old, "q/B");
    Check.equal("q/B", call(INVOKEVIRTUAL, "p/A", "r/C", type("p/A", Code.OBJECT, ACC_PUBLIC),
        type("q/B", "p/A", PACKAGE), Code.withM(old, ACC_PUBLIC, "r/C")));
  }

  static void privateAndStaticMethodsOverrideNothing() throws Throwable {
    for (int access : new int[] {ACC_PRIVATE, ACC_PUBLIC | ACC_STATIC}) {
      Check.equal("A", call(INVOKEVIRTUAL, "A", "B", type("A", Code.OBJECT, ACC_PUBLIC),
          type("B", "A", access)));
    }
  }

  static void mostSpecificDefaultWins() throws Throwable {
    ClassWriter[] types = {
      withDefault("I"), withDefault("J", "I"), Code.type("A", Code.OBJECT, "I", "J")
    };
    Check.equal("J", call(INVOKEINTERFACE, "I", "A", types));
    Check.equal("J", call(INVOKEVIRTUAL, "A", "A", types));
  }

  static void subclassMayBringAMoreSpecificDefault() throws Throwable {
    ClassWriter[] types = {
      withDefault("I"), withDefault("J", "I"), Code.type("A", Code.OBJECT, "I"),
      Code.type("B", "A", "J"), type("C", "B", ACC_PUBLIC)
    };
    Check.equal("I", call(INVOKEVIRTUAL, "A", "A", types));
    Check.equal("J", call(INVOKEVIRTUAL, "A", "B", types));
    Check.equal("C", call(INVOKEVIRTUAL, "A", "C", types));
  }

  static void unrelatedDefaultsConflict() {
    Code.fails(IncompatibleClassChangeError.class, "Conflicting default methods", () ->
        call(INVOKEVIRTUAL, "A", "A", withDefault("I"), withDefault("J"),
            Code.type("A", Code.OBJECT, "I", "J")));
  }

  static void redeclaringAbstractHidesTheDefault() {
    ClassWriter hider = Code.withM(Code.anInterface("J", "I"), ACC_PUBLIC | ACC_ABSTRACT, null);
    Check.thrown(AbstractMethodError.class, () ->
        call(INVOKEINTERFACE, "I", "A", withDefault("I"), hider, Code.type("A", Code.OBJECT, "J")));
  }

  static void onlyInvokeinterfaceNeedsAPublicMethod() throws Throwable {
    ClassWriter shy = Code.withM(Code.type("A", Code.OBJECT, "I"), ACC_PROTECTED, "A");
    Check.thrown(IllegalAccessError.class, () ->
        call(INVOKEINTERFACE, "I", "A", withDefault("I"), shy));
    Check.equal("B", call(INVOKEVIRTUAL, "A", "B", withDefault("I"),
        Code.type("A", Code.OBJECT, "I"), type("B", "A", ACC_PROTECTED)));
  }

  static void virtualHandleNeedsNoPublicMethod() throws Throwable {
    Classes loader = new Classes().add(
        withDefault("I"), Code.type("A", Code.OBJECT, "I"), type("B", "A", ACC_PROTECTED));
    Object receiver = loader.loadClass("B").getConstructor().newInstance();
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    MethodType type = MethodType.methodType(String.class);
    MethodHandle ofClass = lookup.findVirtual(loader.loadClass("A"), "m", type);
    MethodHandle ofInterface = lookup.findVirtual(loader.loadClass("I"), "m", type);
    for (int attempt = 0; attempt < 1000; attempt++) Check.equal("B", ofClass.invoke(receiver));
    Check.thrown(IllegalAccessError.class, () -> ofInterface.invoke(receiver));
  }

  /** Calls A.m from C, which extends B, which extends A. */
  static void checkSuperCall(int accessInB, String answer) throws Throwable {
    ClassWriter caller = Code.withRun(type("C", "B", ACC_PUBLIC), code -> {
      Code.construct(code, "C");
      code.visitMethodInsn(INVOKESPECIAL, "A", "m", Code.TEXT, false);
    });
    Class<?> defined = new Classes()
        .add(type("A", Code.OBJECT, ACC_PUBLIC), type("B", "A", accessInB)).define(caller);
    for (int attempt = 0; attempt < 2; attempt++) Check.equal(answer, Classes.call(defined, "run"));
  }

  static void superCallStartsAtTheDirectSuperclass() throws Throwable {
    checkSuperCall(ACC_PUBLIC, "B");
  }

  static void superCallPassesOverAStaticMethod() throws Throwable {
    checkSuperCall(ACC_PUBLIC | ACC_STATIC, "A");
  }
}
