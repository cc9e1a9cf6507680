// flags: -XX:MetaspaceSize=6m
// flags: -XX:MetaspaceSize=6m -Xmx16m -XX:+UseConcMarkSweepGC
// flags: -XX:MetaspaceSize=6m -Xmx16m -XX:+UseG1GC
// modes: default
import static jdk.internal.org.objectweb.asm.Opcodes.ARETURN;

import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Check;
import support.Classes;
import support.Memory;

/**
 * Classes that are defined, run and dropped in loaders of their own leave resident memory flat,
 * with no call to {@code System.gc()}. {@code scripts/soak} runs it with more classes.
 */
public class ClassChurnTest {
  static final int CLASSES = Integer.getInteger("classes", 30_000);
  static final int SAMPLES_PER_THIRD = 20;
  // Under a tenth of what a class and its loader take.
  static final long TOLERATED_BYTES_PER_CLASS = 400;

  public static void main(String[] args) throws Throwable {
    long[] peaks = {churn(0), churn(1), churn(2)};
    System.out.printf("Peak resident KB in each third: %d %d %d%n", peaks[0], peaks[1], peaks[2]);
    long growth = (peaks[2] - peaks[1]) * 1024 / (CLASSES / 3);
    Check.that(growth < TOLERATED_BYTES_PER_CLASS, growth + " bytes stay for each class");
  }

  /** Returns the most that was resident meanwhile. */
  static long churn(int third) throws Throwable {
    long peak = 0;
    for (int i = 0; i < CLASSES / 3; i++) {
      defineAndRun("Dropped" + third + "_" + i);
      if (i % (CLASSES / 3 / SAMPLES_PER_THIRD) == 0) peak = Math.max(peak, Memory.resident() / 1024);
    }
    return peak;
  }

  /** Each class interns a string of its own, which has to go too. */
  static void defineAndRun(String name) throws Throwable {
    ClassWriter writer = Classes.begin(name, "java/lang/Object");
    Classes.staticMethod(writer, "name", "()Ljava/lang/String;", code -> {
      code.visitLdcInsn(name);
      code.visitInsn(ARETURN);
    });
    Check.equal(name, Classes.call(new Classes().define(writer), "name"));
  }
}
