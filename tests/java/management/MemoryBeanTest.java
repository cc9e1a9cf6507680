// releases: 17 25
// flags: -XX:+UseSerialGC -Xms64m -Xmx64m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import support.Check;

public class MemoryBeanTest {
  static final int MB = 1 << 20;
  static final List<GarbageCollectorMXBean> COLLECTORS =
      ManagementFactory.getGarbageCollectorMXBeans();
  static final MemoryPoolMXBean OLD = ManagementFactory.getMemoryPoolMXBeans().stream()
      .filter(pool -> pool.getName().equals("Tenured Gen")).findAny().orElseThrow();
  static byte[] retained;

  public static void main(String[] args) throws Exception {
    poolsAndCollectorsHaveTheNamesThatToolsKnow();
    peakOutlastsTheObjects();
    collectionIsCountedAndAnnounced();
    crossingAThresholdIsAnnounced();
  }

  static void poolsAndCollectorsHaveTheNamesThatToolsKnow() {
    Check.equal(List.of("Copy", "MarkSweepCompact"),
        COLLECTORS.stream().map(MemoryManagerMXBean::getName).toList());
    Check.equal(new String[] {"Eden Space", "Survivor Space"}, COLLECTORS.get(0).getMemoryPoolNames());
    Check.equal(new String[] {"MarkSweepCompact"}, OLD.getMemoryManagerNames());
    Check.equal(
        Runtime.getRuntime().maxMemory(),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getMax());
    Check.that(ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0, "classes");
  }

  static void peakOutlastsTheObjects() {
    retain(30 * MB);
    Check.that(OLD.getCollectionUsage().getUsed() >= 30 * MB, "the array survived");
    retain(0);
    Check.that(OLD.getPeakUsage().getUsed() >= 30 * MB, "the peak stays");
    OLD.resetPeakUsage();
    Check.that(OLD.getPeakUsage().getUsed() < 30 * MB, "the peak was reset");
  }

  static void collectionIsCountedAndAnnounced() throws Exception {
    var full = (com.sun.management.GarbageCollectorMXBean) COLLECTORS.get(1);
    BlockingQueue<Notification> events = listenTo(full);
    retain(30 * MB);
    retain(0);
    long count = full.getCollectionCount();
    GcInfo last = full.getLastGcInfo();
    Check.equal(count, last.getId());
    Check.that(last.getMemoryUsageAfterGc().get("Tenured Gen").getUsed() < 30 * MB, "freed");
    GarbageCollectionNotificationInfo event;
    do {
      event = GarbageCollectionNotificationInfo.from((CompositeData) events.take().getUserData());
    } while (!event.getGcCause().equals("System.gc()"));
    Check.equal("end of major GC", event.getGcAction());
  }

  static void crossingAThresholdIsAnnounced() throws Exception {
    BlockingQueue<Notification> events = listenTo(ManagementFactory.getMemoryMXBean());
    OLD.setUsageThreshold(20 * MB);
    retain(30 * MB);
    Check.equal(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED, events.take().getType());
    OLD.setCollectionUsageThreshold(20 * MB);
    System.gc();
    Check.equal(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED, events.take().getType());
    Check.equal(1, OLD.getUsageThresholdCount());
  }

  static void retain(int size) {
    retained = new byte[size];
    System.gc();
  }

  static BlockingQueue<Notification> listenTo(Object bean) {
    BlockingQueue<Notification> events = new LinkedBlockingQueue<>();
    ((NotificationEmitter) bean).addNotificationListener((event, tag) -> events.add(event), null, null);
    return events;
  }
}
