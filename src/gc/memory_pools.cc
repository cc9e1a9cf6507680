#include "gc/memory_pools.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/uptime.h"
#include "gc/collectors/garbage_collector.h"
#include "gc/statistics.h"

namespace bromo {
namespace {

using gc::the_collector;

std::mutex statistics_mutex;
PoolUsages peaks;
PoolUsages after_collection;
std::array<CollectorStatus, kCollectorCount> collectors;
std::atomic<void (*)(const CollectionRecord&)> collection_listener = nullptr;

constexpr size_t kPausesKept = 256;
constinit std::vector<Pause> pauses;  // A ring.
uint64_t recorded_pauses = 0;

}  // namespace

void gc::note_peak_usage(const PoolUsages& usages) {
  std::scoped_lock lock(statistics_mutex);
  for (size_t pool = 0; pool < kHeapPoolCount; pool++) {
    const MemoryUsage& now = usages[pool];
    MemoryUsage& peak = peaks[pool];
    peak = {now.initial, std::max(peak.used, now.used), std::max(peak.committed, now.committed),
            std::max(peak.max, now.max)};
  }
}

void gc::note_collection(CollectionRecord& record) {
  note_peak_usage(record.after);
  {
    std::scoped_lock lock(statistics_mutex);
    CollectorStatus& status = collectors[record.collector];
    record.index = status.last.index + 1;
    status.last = record;
    status.total_nanos += record.end_nanos - record.start_nanos;
    size_t pools = record.collector == kOldCollector ? kHeapPoolCount : kOldPool;
    std::copy_n(record.after.begin(), pools, after_collection.begin());
  }
  if (auto* listener = collection_listener.load()) listener(record);
}

void gc::note_pause(Pause pause) {
  std::scoped_lock lock(statistics_mutex);
  if (pauses.size() < kPausesKept) pauses.emplace_back();
  pause.number = ++recorded_pauses;
  pauses[(recorded_pauses - 1) % kPausesKept] = std::move(pause);
}

void gc::note_old_usage_after_cycle() {
  MemoryUsage usage = the_collector->pool_usages()[kOldPool];
  std::scoped_lock lock(statistics_mutex);
  after_collection[kOldPool] = usage;
}

namespace heap {

PoolStatus pool_status(size_t pool) {
  PoolUsages usages = the_collector->pool_usages();
  gc::note_peak_usage(usages);
  std::scoped_lock lock(statistics_mutex);
  MemoryUsage after = after_collection[pool];
  after.initial = usages[pool].initial;
  after.max = std::max(after.max, usages[pool].max);
  return {the_collector->names().pools[pool], usages[pool], peaks[pool], after};
}

void reset_peak_usage(size_t pool) {
  MemoryUsage usage = the_collector->pool_usages()[pool];
  std::scoped_lock lock(statistics_mutex);
  peaks[pool] = usage;
}

CollectorStatus collector_status(size_t collector) {
  std::scoped_lock lock(statistics_mutex);
  CollectorStatus status = collectors[collector];
  status.name = the_collector->names().collectors[collector];
  status.last.collector = collector;
  return status;
}

std::vector<Pause> recent_pauses() {
  std::scoped_lock lock(statistics_mutex);
  std::vector<Pause> in_order = pauses;
  std::ranges::rotate(in_order, std::ranges::min_element(in_order, {}, &Pause::number));
  return in_order;
}

std::string region_map() { return the_collector->region_map(); }

void set_collection_listener(void (*listener)(const CollectionRecord&)) {
  collection_listener = listener;
}

int64_t millis_since_full_collection() {
  return (uptime_nanos() - collector_status(kOldCollector).last.end_nanos) / 1'000'000;
}

}  // namespace heap
}  // namespace bromo
