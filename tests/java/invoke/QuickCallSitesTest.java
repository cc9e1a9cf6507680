// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.ARETURN;
import static jdk.internal.org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static jdk.internal.org.objectweb.asm.Opcodes.ICONST_1;

import java.lang.management.ManagementFactory;
import java.util.function.Supplier;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Handle;
import support.Check;
import support.Child;
import support.Classes;

/** What it costs when the VM links a call site itself. */
public class QuickCallSitesTest {
  record Pair(int first, String second) {}

  public static class Modern {
    public static void main(String[] args) {
      Supplier<Pair> pair = () -> new Pair(args.length, "x");
      System.out.println("made " + pair.get());
    }
  }

  public static void main(String[] args) throws Throwable {
    ordinarySitesNeedNoLambdaForms();
    equalRecipesShareAClass();
    recipesOfDroppedClassesDoNotPileUp();
  }

  static void ordinarySitesNeedNoLambdaForms() throws Exception {
    String made = "made Pair[first=0, second=x]";
    Child quick = Child.java("-verbose:class", "QuickCallSitesTest$Modern").expect(0, made);
    Check.that(!quick.output().contains("LambdaForm"), "no lambda form is loaded");
    Child.java("-verbose:class", "-XX:-QuickCallSites", "QuickCallSitesTest$Modern")
        .expect(0, made, "LambdaForm");
  }

  static void concatenateInNewLoader(String prefix) throws Throwable {
    Handle factory =
        new Handle(
            H_INVOKESTATIC,
            "java/lang/invoke/StringConcatFactory",
            "makeConcatWithConstants",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
                + "Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)"
                + "Ljava/lang/invoke/CallSite;",
            false);
    ClassWriter writer = Classes.begin("Subject", "java/lang/Object");
    Classes.staticMethod(writer, "run", "()Ljava/lang/Object;", code -> {
      code.visitInsn(ICONST_1);
      code.visitInvokeDynamicInsn("concat", "(I)Ljava/lang/String;", factory, "\2\1", prefix);
      code.visitInsn(ARETURN);
    });
    Check.equal(prefix + 1, Classes.call(new Classes().define(writer), "run"));
  }

  static int liveClasses() {
    System.gc();
    return ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
  }

  static void equalRecipesShareAClass() throws Throwable {
    concatenateInNewLoader("same");
    liveClasses();
    int before = liveClasses();
    for (int i = 0; i < 200; i++) concatenateInNewLoader("same");
    Check.that(liveClasses() - before < 50, "no class for each site");
  }

  static void recipesOfDroppedClassesDoNotPileUp() throws Throwable {
    for (int i = 0; i < 2_100; i++) concatenateInNewLoader("first " + i);
    int before = liveClasses();
    for (int i = 0; i < 200; i++) concatenateInNewLoader("second " + i);
    Check.that(liveClasses() - before < 50, "later classes are unloaded");
  }
}
