import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/**
 * Measures virtual threads on JDK 21 or 25. Times are the process's CPU time for one operation, in
 * the best of several rounds. docs/virtual-threads.md has the command.
 */
public class VirtualThreads {
  static final int ROUNDS = 5;
  static final ContinuationScope SCOPE = new ContinuationScope("benchmark");
  static final Object LOCK = new Object();
  static int turn;

  interface Work {
    void run(int operations) throws Exception;
  }

  public static void main(String[] names) throws Exception {
    for (String name : names) {
      switch (name) {
        case "switch" -> time(name, 2_000_000, count -> switchAtDepth(1, count));
        case "deep" -> time(name, 2_000_000, count -> switchAtDepth(1000, count));
        case "yield" -> time(name, 1_000_000, VirtualThreads::yieldInTurn);
        case "start" -> time(name, 200_000, count -> inParallel(count, () -> {}));
        case "wait" -> time(name, 20_000, VirtualThreads::waitInTurn);
        case "http" -> time(name, 20_000, VirtualThreads::serveRequests);
        case "parked" -> measureParkedThreads(1_000_000);
        default -> throw new IllegalArgumentException("no benchmark is called " + name);
      }
    }
  }

  static long cpuNanos() {
    return ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getProcessCpuTime();
  }

  static void time(String name, int operations, Work work) throws Exception {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = cpuNanos();
      work.run(operations);
      best = Math.min(best, cpuNanos() - start);
    }
    System.out.printf("%-7s %d ns%n", name, best / operations);
  }

  static void inParallel(int threads, Runnable task) {
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < threads; i++) executor.execute(task);
    }
  }

  static void yieldAtDepth(int depth) {
    if (depth > 1) yieldAtDepth(depth - 1);
    while (true) Continuation.yield(SCOPE);
  }

  static void switchAtDepth(int depth, int count) {
    Continuation continuation = new Continuation(SCOPE, () -> yieldAtDepth(depth));
    for (int i = 0; i < count; i++) continuation.run();
  }

  static void yieldInTurn(int count) {
    int threads = 1000;
    inParallel(
        threads,
        () -> {
          for (int i = 0; i < count / threads; i++) Thread.yield();
        });
  }

  static void waitInTurn(int count) {
    turn = 0;
    inParallel(
        2,
        () -> {
          synchronized (LOCK) {
            while (turn++ < count) {
              LOCK.notify();
              try {
                LOCK.wait();
              } catch (InterruptedException e) {
                throw new IllegalStateException(e);
              }
            }
            LOCK.notify();
          }
        });
  }

  static BufferedReader readerOf(Socket socket) throws IOException {
    return new BufferedReader(
        new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
  }

  /** False at the end of the stream. */
  static boolean readHeaders(BufferedReader reader) throws IOException {
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      if (line.isEmpty()) return true;
    }
    return false;
  }

  static Void send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
    return null;
  }

  /** Each request is answered by a thread of its own. */
  static Void serve(ServerSocket server, ExecutorService executor) throws Exception {
    try (Socket socket = server.accept()) {
      for (BufferedReader reader = readerOf(socket); readHeaders(reader); ) {
        executor.submit(() -> send(socket, "HTTP/1.1 204 No Content\r\n\r\n")).get();
      }
    }
    return null;
  }

  static Void ask(ServerSocket server, int requests) throws IOException {
    try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
      BufferedReader reader = readerOf(socket);
      for (int i = 0; i < requests; i++) {
        send(socket, "GET /" + i + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
        if (!readHeaders(reader)) throw new IOException("no answer");
      }
    }
    return null;
  }

  static void serveRequests(int count) throws Exception {
    int clients = 100;
    try (ServerSocket server = new ServerSocket(0, clients, InetAddress.getLoopbackAddress());
        ExecutorService handlers = Executors.newVirtualThreadPerTaskExecutor();
        ExecutorService connections = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Void>> results = new ArrayList<>();
      for (int i = 0; i < clients; i++) {
        results.add(connections.submit(() -> serve(server, handlers)));
        results.add(connections.submit(() -> ask(server, count / clients)));
      }
      for (Future<Void> result : results) result.get();
    }
  }

  static void measureParkedThreads(int count) throws Exception {
    CountDownLatch started = new CountDownLatch(count);
    Runnable task =
        () -> {
          started.countDown();
          while (true) LockSupport.park();
        };
    for (int i = 0; i < count; i++) Thread.startVirtualThread(task);
    started.await();
    Thread.sleep(Duration.ofMillis(100));
    System.gc();
    long live = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    String peak =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .findFirst()
            .orElseThrow();
    System.out.printf(
        "parked  %d bytes of heap each, peak resident %s, %d ms of CPU%n",
        live / count, peak.substring("VmHWM:".length()).strip(), cpuNanos() / 1_000_000);
  }
}
