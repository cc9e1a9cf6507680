// The heap's pools and collectors, under the names that monitoring tools know from HotSpot.
// All of it is thread-safe, and none of it reaches a safepoint.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gc/heap.h"

namespace bromo {

// The pools, as indices.
inline constexpr size_t kEdenPool = 0, kSurvivorPool = 1, kOldPool = 2, kHeapPoolCount = 3;
// The collectors, as indices. The young one manages eden and the survivors, the old one all pools.
inline constexpr size_t kYoungCollector = 0, kOldCollector = 1, kCollectorCount = 2;

// The `max` of a pool that has no limit of its own. It reads as -1 in Java.
inline constexpr uint64_t kUndefinedSize = UINT64_MAX;

using PoolUsages = std::array<MemoryUsage, kHeapPoolCount>;

struct PoolStatus {
  std::string_view name;
  MemoryUsage usage, peak, after_collection;
};

struct CollectionRecord {
  size_t collector = kYoungCollector;
  uint64_t index = 0;  // Counts that collector's collections from 1. Zero if there has been none.
  int64_t start_nanos = 0, end_nanos = 0;  // Uptime.
  std::string_view action, cause;          // As in GarbageCollectionNotificationInfo.
  uint32_t worker_count = 1;
  PoolUsages before, after;
};

// What a young collection did with the objects that it found alive.
struct Survival {
  std::array<size_t, 16> bytes_by_age = {};  // In survivor space.
  size_t promoted_bytes = 0;
  uint32_t tenuring_threshold = 0;
  bool has_failed = false;  // The old generation had no room.
};

// Any pause, whether or not a collector's bean counts it.
struct Pause {
  struct Phase {
    std::string_view name;
    int64_t nanos;
  };

  uint64_t number = 0;     // From 1.
  std::string_view title;  // As in the log: "Young", "Full", "Remark".
  CollectionRecord record;
  std::vector<Phase> phases;
  Survival survival;
};

struct CollectorStatus {
  std::string_view name;
  int64_t total_nanos = 0;
  CollectionRecord last;  // Its `index` is the count of collections.
};

namespace heap {

// The one in force, never kDefault.
Collector collector();
// Of a thread that may be running, so the count can be a little behind.
uint64_t allocated_bytes(const Thread& thread);
// Of all threads ever.
uint64_t total_allocated_bytes(const WorldStopped& world);

PoolStatus pool_status(size_t pool);
void reset_peak_usage(size_t pool);
CollectorStatus collector_status(size_t collector);

// The last few hundred, oldest first.
std::vector<Pause> recent_pauses();
// A letter for each of G1's regions: Free, Eden, Survivor, Old or Humongous. Otherwise empty.
std::string region_map();

// The listener runs at the end of each collection, while the world is still stopped. It may queue
// the record and wake a thread, but not touch the heap or take a lock that is held at a safepoint.
void set_collection_listener(void (*listener)(const CollectionRecord&));

}  // namespace heap
}  // namespace bromo
