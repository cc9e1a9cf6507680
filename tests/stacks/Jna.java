// needs: net.java.dev.jna:jna:5.15.0
import com.sun.jna.*;
import com.sun.jna.ptr.LongByReference;
import java.util.Arrays;
import java.util.Random;

/** The C library through JNA: callbacks, structures, variadic calls, errno and native threads. */
public class Jna {
  public interface Comparison extends Callback {
    int invoke(Pointer first, Pointer second);
  }

  public interface ThreadBody extends Callback {
    Pointer invoke(Pointer argument);
  }

  @Structure.FieldOrder({"quotient", "remainder"})
  public static class Division extends Structure implements Structure.ByValue {
    public int quotient, remainder;
  }

  public interface C extends Library {
    void qsort(int[] values, long count, long size, Comparison comparison);
    Division div(int dividend, int divisor);
    int snprintf(byte[] buffer, long size, String format, Object... arguments);
    int close(int file) throws LastErrorException;
    int pthread_create(LongByReference thread, Pointer attributes, ThreadBody body, Pointer argument);
    int pthread_join(long thread, Pointer result);
  }

  public static void main(String[] args) {
    C c = Native.load("c", C.class);
    int[] values = new Random(1).ints(20_000).toArray();
    c.qsort(values, values.length, 4, (a, b) -> Integer.compare(a.getInt(0), b.getInt(0)));
    System.out.println("sorted " + Arrays.hashCode(values));

    Division division = c.div(47, 5);
    byte[] text = new byte[64];
    c.snprintf(text, text.length, "%d %d %.2f %s", division.quotient, division.remainder, 2.5, "end");
    System.out.println(Native.toString(text));

    try {
      c.close(-1);
    } catch (LastErrorException e) {
      System.out.println("errno " + e.getErrorCode());
    }

    ThreadBody body = argument -> {
      System.gc();
      System.out.println("called from a native thread");
      return null;
    };
    LongByReference thread = new LongByReference();
    c.pthread_create(thread, null, body, null);
    c.pthread_join(thread.getValue(), null);
    java.lang.ref.Reference.reachabilityFence(body);
  }
}
