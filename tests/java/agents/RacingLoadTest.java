import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import support.Check;
import support.Child;

// modes: default
/** Two threads may load one class at once, though an agent never makes the same bytes twice. */
public class RacingLoadTest {
  public static void main(String[] args) throws Exception {
    Child.java("-javaagent:" + Agent.writeJar(), "RacingLoadTest$Main").expect(0);
  }

  static class Target {
    static String serial = "serial 0";
  }

  /** Numbers its results. It holds the first thread until the second has finished or must wait. */
  static class Numberer implements ClassFileTransformer {
    final AtomicInteger calls = new AtomicInteger();
    final CountDownLatch entered = new CountDownLatch(1);
    Thread second;

    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
      if (!"RacingLoadTest$Target".equals(name)) return null;
      int serial = calls.incrementAndGet();
      entered.countDown();
      while (serial == 1 && second.isAlive() && second.getState() != Thread.State.BLOCKED) {
        Thread.yield();
      }
      String text = new String(bytes, StandardCharsets.ISO_8859_1);
      return text.replace("serial 0", "serial " + serial).getBytes(StandardCharsets.ISO_8859_1);
    }
  }

  static class Main {
    public static void main(String[] args) throws Exception {
      Numberer numberer = new Numberer();
      FutureTask<Class<?>> byVm = new FutureTask<>(() -> {
        numberer.entered.await();
        return Target.class;
      });
      numberer.second = new Thread(byVm);
      numberer.second.start();
      Agent.instrumentation.addTransformer(numberer);
      Class<?> byLoader = Main.class.getClassLoader().loadClass("RacingLoadTest$Target");
      Check.same(byLoader, byVm.get());
    }
  }
}
