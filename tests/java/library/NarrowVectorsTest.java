// modes: default
import support.Child;

/** The routines choose their instructions by what the C library says that the processor has. */
public class NarrowVectorsTest {
  public static void main(String[] args) throws Exception {
    routinesWorkWithout("-AVX512F");
    routinesWorkWithout("-AVX512F,-AVX2,-FMA,-BMI2");
  }

  static void routinesWorkWithout(String features) throws Exception {
    for (String test : new String[] {"CodingRoutinesTest", "NumberRoutinesTest"}) {
      ProcessBuilder command = Child.javaCommand(test);
      command.environment().put("GLIBC_TUNABLES", "glibc.cpu.hwcaps=" + features);
      Child.run(command).expect(0);
    }
  }
}
