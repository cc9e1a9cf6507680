package jcstress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/** These forbid nothing. Their outcomes tell the driver whether the other tests prove anything. */
public class Controls {
  public static final String VM = System.getProperty("java.vm.name");

  @JCStressTest @State
  @Outcome(expect = ACCEPTABLE)
  public static class ForkNamesItsVm {
    @Actor public void name(L_Result r) { r.r1 = VM; }
  }

  /** "0, 0" is a store that still waits in one core's buffer while the other core loads. */
  @JCStressTest @State
  @Outcome(expect = ACCEPTABLE)
  public static class PlainStoreMayFollowLoad {
    int x, y;

    @Actor public void first(II_Result r) { x = 1; r.r1 = y; }
    @Actor public void second(II_Result r) { y = 1; r.r2 = x; }
  }
}
