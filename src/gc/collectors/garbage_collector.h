// What the heap asks of a collector. Each one composes the spaces in gc/memory with the phases in
// gc/tracing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gc/memory/allocator.h"
#include "gc/memory_pools.h"
#include "gc/tracing/references.h"
#include "threads/safepoint.h"

namespace bromo::gc {

class ConcurrentCycle;

// As HotSpot has them.
struct CollectorNames {
  std::string_view title;
  std::array<std::string_view, kCollectorCount> collectors;
  std::array<std::string_view, kHeapPoolCount> pools;
  std::string_view young_in_log, old_in_log;
};

// What has been done to make room for an allocation.
enum class Effort : uint8_t { kNone, kYoungCollection, kFullCollection };

struct Request {
  GcCause cause;
  size_t size = 0;  // Of the allocation that failed.
  bool clears_soft_references = false;
};

class GarbageCollector {
 public:
  virtual ~GarbageCollector() = default;

  virtual const CollectorNames& names() const = 0;
  // False if the system has no address space for the heap.
  virtual bool reserve() = 0;

  // Allocation is thread-safe, and never collects.
  virtual bool is_born_old(size_t size) const = 0;
  virtual Chunk allocate_young(size_t size, size_t preferred) = 0;
  virtual Chunk allocate_old(size_t size, Effort spent) = 0;
  // Whether the last full collection could not empty eden. Another would do no better, so objects
  // then take whatever room there is.
  virtual bool is_young_stuck() const { return false; }
  // For what `allocate_old` gave, once it is an object.
  virtual void adopt_old_object(Object* object) {}

  // False if a full collection must follow, because this one failed or was not worth trying.
  virtual bool collect_young(const WorldStopped& pause, const Request& request) = 0;
  virtual void collect_full(const WorldStopped& pause, const Request& request) = 0;
  // Whether the last full collection left some memory to soft references.
  bool has_kept_soft_reference() const { return has_kept_soft_reference_; }

  // Null for a collector that has none.
  virtual ConcurrentCycle* cycle() { return nullptr; }
  // For a cycle that is not active. False if it cannot start.
  virtual bool start_cycle(const WorldStopped& pause, GcCause cause) { return false; }

  virtual PoolUsages pool_usages() const = 0;
  virtual uint64_t max_capacity() const = 0;
  virtual void log_pools(uint32_t gc_id, const PoolUsages& before,
                         const PoolUsages& after) const = 0;
  virtual std::string region_map() const { return {}; }
  // For the verifier: whether an object can be at this address of the heap.
  virtual bool is_allocated(Address address) const = 0;

 protected:
  SoftPolicy soft_policy(const Request& request) const;
  // The first phase of every full collection: marks, processes references and unloads classes.
  void mark_whole_heap(const WorldStopped& pause, const Request& request, uint32_t worker_count);

 private:
  bool has_kept_soft_reference_ = false;
};

// Set once, by heap::initialize.
inline constinit GarbageCollector* the_collector = nullptr;

}  // namespace bromo::gc
