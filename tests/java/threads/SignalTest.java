// modes: default
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Semaphore;
import jdk.internal.misc.Signal;
import support.Check;

/** Handlers that Java code gives for signals. */
public class SignalTest {
  public static void main(String[] args) throws Exception {
    handlerRuns("USR1");
    handlerRuns("BUS");
    truncatedMappingStillThrows();
    Check.thrown(IllegalArgumentException.class, () -> handlerRuns("SEGV"));
  }

  static void handlerRuns(String name) throws InterruptedException {
    Semaphore handled = new Semaphore(0);
    Signal signal = new Signal(name);
    Check.same(Signal.Handler.SIG_DFL, Signal.handle(signal, received -> handled.release()));
    Signal.raise(signal);
    handled.acquire();
  }

  static void truncatedMappingStillThrows() throws Exception {
    try (FileChannel file =
        FileChannel.open(
            Path.of("mapped"),
            StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
      file.truncate(0);
      Check.thrown(InternalError.class, () -> buffer.get(new byte[8192]));
    }
  }
}
