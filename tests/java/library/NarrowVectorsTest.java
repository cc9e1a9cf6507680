// modes: default
import support.Child;

/** The routines choose their instructions by what the C library says that the processor has. */
public class NarrowVectorsTest {
  public static void main(String[] args) throws Exception {
    for (String test : new String[] {"CodingRoutinesTest", "NumberRoutinesTest"}) {
      ProcessBuilder command = Child.javaCommand(test);
      command.environment().put("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX512F");
      Child.run(command).expect(0);
    }
  }
}
