// An allocation is tried again after each of these steps, until it succeeds:
//   1. waiting for another thread's collection;
//   2. a young collection, unless the collector declines;
//   3. a full collection, after which either generation may take the object;
//   4. a full collection that clears every soft reference, if the last one kept any.
#include "gc/room.h"

#include <mutex>

#include "base/uptime.h"
#include "gc/collectors/collection_pause.h"
#include "gc/collectors/garbage_collector.h"
#include "gc/collectors/policy.h"
#include "gc/heap.h"

namespace bromo {
namespace gc {
namespace {

// Threads that run out together take turns, and all but the first find room without a pause.
std::mutex collection_mutex;
OverheadLimit overhead_limit;
thread_local bool has_exceeded_overhead_limit = false;

bool exceeds_overhead_limit(Interval collection) {
  if (heap::collector() != Collector::kParallel || !options().use_gc_overhead_limit) return false;
  MemoryUsage usage = heap::usage();
  return overhead_limit.is_exceeded_by(collection, usage.max - usage.used, usage.max);
}

class Search {
 public:
  // A mirror is always born young, since where its references are is not known until later.
  Search(const Class& cls, size_t size, FunctionRef<size_t()> preferred_size)
      : size_(size),
        may_be_old_(cls.kind != ObjectKind::kMirror),
        preferred_size_(preferred_size) {}

  Chunk attempt(Effort spent) const {
    bool is_born_old = may_be_old_ && the_collector->is_born_old(size_);
    Chunk chunk = is_born_old ? the_collector->allocate_old(size_, spent)
                              : the_collector->allocate_young(size_, preferred_size_());
    if (the_collector->is_young_stuck()) spent = Effort::kFullCollection;
    if (chunk || spent < Effort::kFullCollection || !may_be_old_) return chunk;
    return is_born_old ? the_collector->allocate_young(size_, size_)
                       : the_collector->allocate_old(size_, spent);
  }

  Chunk collect(const WorldStopped& pause) const {
    Request request{GcCause::kAllocationFailure, size_};
    if (the_collector->collect_young(pause, request)) {
      if (Chunk chunk = attempt(Effort::kYoungCollection)) return chunk;
    }
    int64_t start = uptime_nanos();
    the_collector->collect_full(pause, request);
    bool is_futile = exceeds_overhead_limit({start, uptime_nanos()});
    if (!is_futile) {
      if (Chunk chunk = attempt(Effort::kFullCollection)) return chunk;
    }
    if (!the_collector->has_kept_soft_reference()) {
      // Programs that name no collector expect what HotSpot's default one says.
      has_exceeded_overhead_limit = is_futile && options().collector == Collector::kParallel;
      return {};
    }
    request.clears_soft_references = true;
    the_collector->collect_full(pause, request);
    return attempt(Effort::kFullCollection);
  }

 private:
  const size_t size_;
  const bool may_be_old_;
  const FunctionRef<size_t()> preferred_size_;
};

}  // namespace

Chunk find_room(Thread& thread, const Class& cls, size_t size,
                FunctionRef<size_t()> preferred_size) {
  Search search(cls, size, preferred_size);
  if (Chunk chunk = search.attempt(Effort::kNone)) return chunk;
  has_exceeded_overhead_limit = false;
  // The critical section that a collection waits for may in turn be waiting for this thread.
  if (is_collection_held_off()) {
    if (Chunk chunk = search.attempt(Effort::kFullCollection)) return chunk;
  }
  std::unique_lock<std::mutex> turn;
  // Whoever has the lock may be waiting for this thread's critical section.
  if (thread.critical_depth == 0) turn = lock_safely(thread, collection_mutex);
  if (Chunk chunk = search.attempt(Effort::kNone)) return chunk;
  CollectionPause pause(thread, CollectionPause::Moves::kNecessarily);
  if (!pause.may_move_objects()) return search.attempt(Effort::kFullCollection);
  return search.collect(pause.world());
}

}  // namespace gc

bool heap::exceeded_overhead_limit() { return gc::has_exceeded_overhead_limit; }

}  // namespace bromo
