// releases: 21 25
// flags: --enable-preview -ea -esa -XX:+VerifyContinuations -Djdk.virtualThreadScheduler.parallelism=3
// flags: --enable-preview -XX:+StressContinuations -XX:+UseG1GC
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import support.Check;

public class VirtualThreadTest {
  static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
  static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();
  static volatile boolean isSpinning = true;

  public static void main(String[] args) throws Exception {
    manyThreadsShareFewCarriers();
    eachThreadKeepsItsIdentityAcrossYields();
    interruptionEndsASleep();
    aTraceEndsWithTheVirtualThread();
    aParkedThreadHasATrace();
    aRunningThreadAndItsCarrierHaveTheirOwnTraces();
    blockingOnASocketUnmounts();
  }

  static void manyThreadsShareFewCarriers() throws Exception {
    int count = 3000;
    CountDownLatch all = new CountDownLatch(count);
    Tasks.inParallel(
        count,
        index -> {
          all.countDown();
          all.await();
          if (index == 0) Check.that(Thread.getAllStackTraces().size() < 300, "carriers are few");
        });
  }

  static void yieldAndCheck(int index) {
    Thread self = Thread.currentThread();
    for (int i = 0; i < 1000; i++) {
      Thread.yield();
      Check.same(self, Thread.currentThread());
      Check.equal(index, (int) LOCAL.get());
      Check.equal(index, (int) SCOPED.get());
    }
  }

  static void eachThreadKeepsItsIdentityAcrossYields() throws Exception {
    Tasks.inParallel(
        20,
        index -> {
          LOCAL.set(index);
          ScopedValue.where(SCOPED, index).run(() -> yieldAndCheck(index));
          Check.that(!SCOPED.isBound(), "the binding has ended");
        });
  }

  static void interruptionEndsASleep() throws Exception {
    Tasks.Task sleeper =
        Tasks.start(
            () -> Check.thrown(InterruptedException.class, () -> Thread.sleep(Duration.ofDays(1))));
    sleeper.awaitState(Thread.State.TIMED_WAITING).interrupt();
    sleeper.finish();
  }

  static List<String> methodsOf(StackTraceElement[] trace) {
    return Stream.of(trace).map(StackTraceElement::getMethodName).toList();
  }

  static void aTraceEndsWithTheVirtualThread() throws Exception {
    Tasks.start(
            () -> {
              Thread.yield();
              Check.equal(
                  "java.lang.VirtualThread",
                  List.of(new Throwable().getStackTrace()).getLast().getClassName());
              List<String> walked =
                  StackWalker.getInstance()
                      .walk(frames -> frames.map(StackWalker.StackFrame::getClassName).toList());
              Check.equal("java.lang.VirtualThread", walked.getLast());
            })
        .finish();
  }

  static void parkHere() {
    while (!Thread.interrupted()) LockSupport.park();
  }

  static void aParkedThreadHasATrace() throws Exception {
    Tasks.Task parked = Tasks.start(VirtualThreadTest::parkHere);
    List<String> methods = methodsOf(parked.awaitState(Thread.State.WAITING).getStackTrace());
    Check.that(methods.getFirst().equals("park") && methods.contains("parkHere"), "" + methods);
    parked.thread().interrupt();
    parked.finish();
  }

  static void spinHere(CountDownLatch started) {
    Thread.yield();
    started.countDown();
    while (isSpinning) Thread.onSpinWait();
  }

  static void aRunningThreadAndItsCarrierHaveTheirOwnTraces() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    Tasks.Task spinner = Tasks.start(() -> spinHere(started));
    started.await();
    List<String> own = methodsOf(spinner.thread().getStackTrace());
    List<String> others = new ArrayList<>();
    Thread.getAllStackTraces().values().forEach(trace -> others.addAll(methodsOf(trace)));
    isSpinning = false;
    spinner.finish();
    Check.that(own.contains("spinHere") && !own.contains("runContinuation"), "its own: " + own);
    Check.that(others.contains("runContinuation") && !others.contains("spinHere"), "" + others);
  }

  static void blockingOnASocketUnmounts() throws Exception {
    int count = 30;
    try (ServerSocket server = new ServerSocket(0, count, InetAddress.getLoopbackAddress())) {
      CountDownLatch connected = new CountDownLatch(count);
      Tasks.inParallel(
          2 * count,
          index -> {
            if (index < count) {
              try (Socket socket = server.accept()) {
                connected.countDown();
                socket.getOutputStream().write(socket.getInputStream().read() + 1);
              }
              return;
            }
            try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
              connected.await();
              socket.getOutputStream().write(index);
              Check.equal(index + 1, socket.getInputStream().read());
            }
          });
    }
  }
}
