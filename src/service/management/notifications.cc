// Listeners are Java code, which cannot run in a pause. So the collector queues a record, and a
// thread that starts with the first listener delivers it. While a usage threshold is set, that
// thread also looks at the pools from time to time, so that allocation need not.
#include "service/management/notifications.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "base/uptime.h"
#include "jdk/threads/life.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "service/management/memory_beans.h"

namespace bromo::management {
namespace {

constexpr int64_t kUsageCheckNanos = 50 * kNanosPerMilli;
constexpr size_t kMaxQueuedCollections = 4096;  // A stuck listener must not exhaust memory.

constinit JavaMethod trigger_sensor{"sun/management/Sensor", "trigger",
                                    "(ILjava/lang/management/MemoryUsage;)V"};
constinit JavaMethod clear_sensor{"sun/management/Sensor", "clear", "()V"};
constinit JavaMethod create_notification{
    "com/sun/management/internal/GarbageCollectorExtImpl", "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};

struct Sensor {
  std::atomic<Object**> object = nullptr;
  std::atomic<uint64_t> threshold = 0;
  bool is_on = false;  // The notification thread's own.
};

constinit std::array<Sensor, kPoolCount> usage_sensors;
constinit std::array<Sensor, kPoolCount> collection_sensors;
constinit std::array<std::atomic<bool>, kCollectorCount> is_announced = {};
constinit std::atomic<bool> is_notifier_started = false;
// Usage from before this time is old news, and would make a sensor clear and fire a second time.
constinit std::atomic<int64_t> usage_seen_until = 0;
constinit Parker notifier_work;
constinit std::mutex queue_mutex;
constinit std::vector<CollectionRecord> queued_collections;

void queue_collection(const CollectionRecord& record) {
  const std::lock_guard lock(queue_mutex);
  if (queued_collections.size() < kMaxQueuedCollections) queued_collections.push_back(record);
  notifier_work.unpark();
}

std::vector<CollectionRecord> wait_for_collections(Thread& thread) {
  const bool watches_usage =
      std::ranges::any_of(usage_sensors, [](Sensor& sensor) { return sensor.threshold != 0; });
  const SafeScope safe(thread);
  notifier_work.park(watches_usage ? os::deadline_after(kUsageCheckNanos) : os::Deadline());
  const std::lock_guard lock(queue_mutex);
  return std::exchange(queued_collections, {});
}

// A usage sensor fires once until it has cleared. A collection sensor fires each time.
enum class Firing : uint8_t { kOnCrossing, kEachTime };

Result<void> update_sensor(Thread& thread, Sensor& sensor, MemoryUsage usage, Firing firing) {
  const Handle<> object(sensor.object);
  const uint64_t threshold = sensor.threshold;
  const bool is_over = object && threshold != 0 && usage.used >= threshold;
  const bool was_on = std::exchange(sensor.is_on, is_over);
  if (!is_over) return was_on ? clear_sensor.call(thread, object) : Result<void>();
  if (was_on && firing == Firing::kOnCrossing) return {};
  return trigger_sensor.call(thread, object, 1, BROMO_TRY(new_usage(thread, usage)));
}

Result<void> announce(Thread& thread, const CollectionRecord& record) {
  Handle<> collector = BROMO_TRY(manager_bean(thread, record.collector));
  Handle<> name = BROMO_TRY(new_string(thread, manager_name(record.collector)));
  Handle<> action = BROMO_TRY(new_string(thread, record.action));
  Handle<> cause = BROMO_TRY(new_string(thread, record.cause));
  Handle<> info = BROMO_TRY(new_collection_info(thread, record));
  const int64_t end_nanos = os::wall_clock_nanos() - (uptime_nanos() - record.end_nanos);
  return create_notification.call(thread, collector, end_nanos / kNanosPerMilli, name, action,
                                  cause, info);
}

Result<void> report_collection(Thread& thread, const CollectionRecord& record) {
  const HandleScope scope(thread);
  for (size_t pool = 0; pool < kHeapPoolCount; pool++) {
    const MemoryUsage after = record.after[pool];
    if (record.end_nanos > usage_seen_until) {
      BROMO_TRY(update_sensor(thread, usage_sensors[pool], after, Firing::kOnCrossing));
    }
    if (!manages(record.collector, pool)) continue;
    BROMO_TRY(update_sensor(thread, collection_sensors[pool], after, Firing::kEachTime));
  }
  return is_announced[record.collector] ? announce(thread, record) : Result<void>();
}

Result<void> check_usage(Thread& thread) {
  const HandleScope scope(thread);
  for (size_t pool = 0; pool < kPoolCount; pool++) {
    const MemoryUsage usage = status_of_pool(pool).usage;
    usage_seen_until = uptime_nanos();
    BROMO_TRY(update_sensor(thread, usage_sensors[pool], usage, Firing::kOnCrossing));
  }
  return {};
}

// No one can be told of a listener's exception, or of a lack of memory for a notification.
void deliver_notifications(Thread& thread) {
  while (true) {
    const HandleScope scope(thread);
    for (const CollectionRecord& record : wait_for_collections(thread)) {
      if (!report_collection(thread, record).ok()) thread.take_exception();
    }
    if (!check_usage(thread).ok()) thread.take_exception();
  }
}

Result<void> start_notifier(Thread& thread) {
  if (is_notifier_started.exchange(true)) return {};
  heap::set_collection_listener(queue_collection);
  const Result<void> started =
      start_service_thread(thread, "Notification Thread", deliver_notifications);
  is_notifier_started = started.ok();
  return started;
}

Sensor& sensor_of(Handle<> pool, Threshold kind) {
  const bool is_usage = kind == Threshold::kUsageHigh || kind == Threshold::kUsageLow;
  return (is_usage ? usage_sensors : collection_sensors)[pool_of(pool)];
}

}  // namespace

Result<void> set_collections_announced(Thread& thread, Handle<> collector, bool is_on) {
  is_announced[manager_of(collector)] = is_on;
  return start_notifier(thread);
}

Result<void> set_pool_sensor(Thread& thread, Handle<> pool, Threshold kind, Handle<> sensor) {
  sensor_of(pool, kind).object = global_roots().add(sensor.get());
  return start_notifier(thread);
}

// The library always gives the high and the low threshold one value.
int64_t set_pool_threshold(Thread& thread, Handle<> pool, Threshold kind, int64_t bytes) {
  usage_seen_until = uptime_nanos();
  const uint64_t earlier = sensor_of(pool, kind).threshold.exchange(bytes);
  notifier_work.unpark();
  return static_cast<int64_t>(earlier);
}

}  // namespace bromo::management
