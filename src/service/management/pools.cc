#include "service/management/pools.h"

#include <array>
#include <mutex>

#include "code/code_heap.h"
#include "model/class_storage.h"

namespace bromo::management {
namespace {

// Outside the heap, a peak is the highest usage that anyone has asked about.
constinit std::mutex peaks_mutex;
constinit std::array<MemoryUsage, kPoolCount> peaks;

MemoryUsage usage_outside_heap(size_t pool) {
  if (pool == kCodePool) {
    const size_t used = code_heap::used();
    return {.used = used, .committed = align_up(used, kPageSize), .max = code_heap::capacity()};
  }
  const MetaspaceUsage usage = metaspace_usage();
  const uint64_t used = usage.used, committed = usage.committed;
  const uint64_t limit = options().max_metaspace_size;
  return {.used = used, .committed = committed, .max = limit == 0 ? kUndefinedSize : limit};
}

}  // namespace

bool manages(size_t manager, size_t pool) {
  if (manager == kYoungCollector) return pool == kEdenPool || pool == kSurvivorPool;
  if (manager == kOldCollector) return is_heap_pool(pool);
  return pool == (manager == kMetaspaceManager ? kMetaspacePool : kCodePool);
}

PoolStatus status_of_pool(size_t pool) {
  if (is_heap_pool(pool)) return heap::pool_status(pool);
  const MemoryUsage usage = usage_outside_heap(pool);
  const std::lock_guard lock(peaks_mutex);
  if (usage.used >= peaks[pool].used) peaks[pool] = usage;
  return {pool == kCodePool ? "CodeCache" : "Metaspace", usage, peaks[pool]};
}

void reset_peak_of_pool(size_t pool) {
  if (is_heap_pool(pool)) return heap::reset_peak_usage(pool);
  const std::lock_guard lock(peaks_mutex);
  peaks[pool] = {};
}

std::string_view manager_name(size_t manager) {
  if (is_collector(manager)) return heap::collector_status(manager).name;
  return manager == kCodeManager ? "CodeCacheManager" : "Metaspace Manager";
}

MemoryUsage non_heap_usage() {
  const MemoryUsage classes = usage_outside_heap(kMetaspacePool);
  const MemoryUsage code = usage_outside_heap(kCodePool);
  return {.used = classes.used + code.used,
          .committed = classes.committed + code.committed,
          .max = classes.max == kUndefinedSize ? kUndefinedSize : classes.max + code.max};
}

}  // namespace bromo::management
