#include "gc/idle.h"

#include <ctime>
#include <utility>

#include "base/uptime.h"
#include "gc/memory_pools.h"

namespace bromo::gc {
namespace {

constexpr int64_t kIdleCpuPercent = 2;
constexpr uint64_t kWorthShrinking = 16 * kMB;

int64_t process_cpu_nanos() { return std::clock() * (1'000'000'000 / CLOCKS_PER_SEC); }

}  // namespace

bool IdleWatch::is_time_to_shrink() {
  int64_t now = uptime_nanos();
  int64_t cpu = process_cpu_nanos();
  int64_t elapsed = now - std::exchange(last_nanos_, now);
  if ((cpu - std::exchange(last_cpu_nanos_, cpu)) * 100 > elapsed * kIdleCpuPercent) return false;

  MemoryUsage usage = heap::usage();
  uint64_t collections = heap::collector_status(kYoungCollector).last.index +
                         heap::collector_status(kOldCollector).last.index;
  if (collections <= collections_at_shrinking_ ||
      usage.committed < usage.initial + kWorthShrinking) {
    return false;
  }
  collections_at_shrinking_ = collections + 1;
  return true;
}

}  // namespace bromo::gc
