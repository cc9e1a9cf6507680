// flags: -Xbatch -XX:StressDeoptimization=20
// modes: default
import support.Check;

/** Deoptimising for no reason never repeats the work of a library routine. */
public class StressedRoutineTest {
  public static void main(String[] args) throws Exception {
    // Reflection keeps the array's class from the compiler, which then calls the routine.
    var shift = StressedRoutineTest.class.getDeclaredMethod("shift", Object.class);
    for (int i = 0; i < 5_000; i++) {
      int[] values = {1, 2, 3};
      shift.invoke(null, values);
      Check.equal(new int[] {1, 1, 2}, values);
    }
  }

  static void shift(Object array) {
    System.arraycopy(array, 0, array, 1, 2);
  }
}
