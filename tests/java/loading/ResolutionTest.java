import static jdk.internal.org.objectweb.asm.Opcodes.*;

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
    constantValuesArePrepared();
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

  static void constantValuesArePrepared() throws Throwable {
    Check.same("value", run(withField(ACC_PUBLIC | ACC_STATIC, "value"), ResolutionTest::readStatic));
  }
}
