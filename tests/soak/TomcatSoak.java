// flags:
// flags: -Xmx96m -XX:+UseSerialGC
// flags: -Xmx96m -XX:+UseParNewGC
// flags: -Xmx96m -XX:+UseParallelGC
// flags: -Xmx96m -XX:+UseConcMarkSweepGC
// flags: -Xmx96m -XX:+UseG1GC
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import support.Check;

/**
 * Tomcat answers every request rightly while its application is redeployed all the while, and
 * memory stays flat. The load is paced, so that a VM for each collector can run at once.
 */
public class TomcatSoak {
  static final Duration LENGTH = Duration.ofSeconds(Integer.getInteger("seconds", 900));
  static final Duration BETWEEN_DEPLOYMENTS = Duration.ofSeconds(2);
  static final Duration BETWEEN_REQUESTS = Duration.ofMillis(60);
  static final int CLIENTS = 3;
  /** At the end of each third. One alone may find an old version still held by a thread. */
  static final int FULL_COLLECTIONS = 3;

  static final AtomicLong requests = new AtomicLong();
  /** Each request holds this to read, so that no version is removed while it is answering. */
  static final ReadWriteLock answering = new ReentrantReadWriteLock(true);
  static volatile int newestVersion;
  static volatile boolean finished;

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    ShopServer server = new ShopServer();
    server.deploy(0);
    List<Thread> clients = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      Random random = new Random(i);
      clients.add(new Thread(() -> shop(server.address(), random)));
    }
    clients.forEach(Thread::start);
    redeployForAThird(server);
    Footprint.Period middle = redeployForAThird(server);
    Footprint.Period last = redeployForAThird(server);
    finished = true;
    for (Thread client : clients) client.join();
    server.stop();
    System.out.printf("%d requests, %d deployments%n", requests.get(), newestVersion + 1);
    Footprint.checkFlat(middle, last);
  }

  static Footprint.Period redeployForAThird(ShopServer server) throws Exception {
    Footprint.Period period = new Footprint.Period();
    long end = System.nanoTime() + LENGTH.toNanos() / 3;
    while (System.nanoTime() < end) {
      redeploy(server);
      period.sample();
    }
    for (int i = 0; i < FULL_COLLECTIONS; i++) {
      redeploy(server);
      answering.writeLock().lock();
      period.collectAndSample();
      answering.writeLock().unlock();
    }
    return period;
  }

  static void redeploy(ShopServer server) throws Exception {
    server.deploy(newestVersion + 1);
    answering.writeLock().lock();
    newestVersion++;
    answering.writeLock().unlock();
    // The version before the newest may still be tidying up after its last answer.
    if (newestVersion >= 2) server.undeploy(newestVersion - 2);
    Thread.sleep(BETWEEN_DEPLOYMENTS.toMillis());
  }

  static void shop(String address, Random random) {
    try {
      while (!finished) {
        answering.readLock().lock();
        order(address, random);
        answering.readLock().unlock();
        requests.incrementAndGet();
        Thread.sleep(BETWEEN_REQUESTS.toMillis());
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** A version that has just been deployed answers before it counts as the newest. */
  static void order(String address, Random random) throws IOException {
    int[] prices = random.ints(1 + random.nextInt(40), 0, 1000).toArray();
    boolean asPage = random.nextInt(4) == 0;
    String list = Arrays.stream(prices).mapToObj(Integer::toString).collect(joining(","));
    URL url = new URL(address + "/order?page=" + asPage + "&prices=" + list);
    String answer;
    try (InputStream in = url.openStream()) {
      answer = new String(in.readAllBytes(), UTF_8).strip();
    }
    Check.that(
        answer.equals(bill(newestVersion, prices, asPage))
            || answer.equals(bill(newestVersion + 1, prices, asPage)),
        "version " + newestVersion + " answered " + list + " with " + answer);
  }

  static String bill(int version, int[] prices, boolean asPage) {
    var sums = Arrays.stream(prices).summaryStatistics();
    String text = version + ": " + sums.getCount() + " items up to " + sums.getMax() + " cost "
        + sums.getSum() + " €";
    return asPage ? "<p id=\"v" + version + "\">" + text + "</p>" : text;
  }
}
