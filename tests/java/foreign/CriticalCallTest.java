// releases: 25
// flags: --enable-preview --enable-native-access=ALL-UNNAMED -Xmn1m
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import support.Check;

public class CriticalCallTest {
  static final MethodHandle ADD_INTO =
      Foreign.link("add_into", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_INT),
          Linker.Option.critical(true), Linker.Option.captureCallState("errno"));

  public static void main(String[] args) throws Throwable {
    MemorySegment addends = Arena.global().allocateFrom(JAVA_INT, 10, 20);
    for (int i = 0; i < 20_000; i++) heapSegmentsArePassedInPlace(addends, i);
  }

  static void heapSegmentsArePassedInPlace(MemorySegment addends, int i) throws Throwable {
    int[] sums = {1, 2, i, 4};
    int[] state = new int[2];
    ADD_INTO.invokeExact(MemorySegment.ofArray(state).asSlice(4),
        MemorySegment.ofArray(sums).asSlice(4), addends, 2);
    Check.that(Arrays.equals(new int[] {1, 12, i + 20, 4}, sums), "the middle two were added to");
    Check.that(Arrays.equals(new int[] {0, 2}, state), "errno went to the slice");
  }
}
