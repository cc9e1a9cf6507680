// A buffer is zeroed when a thread takes it, so generated code writes only a header. It is small
// enough to stay in the cache until it is used. A busy thread takes several at once, as its
// reserve: each allocation then prefetches a piece of the next one, and zeroing that waits for no
// memory.
#include "gc/allocation.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "base/uptime.h"
#include "gc/collectors/collection_pause.h"
#include "gc/collectors/concurrent_cycle.h"
#include "gc/collectors/garbage_collector.h"
#include "gc/collectors/policy.h"
#include "gc/heap.h"
#include "gc/memory/pages.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"
#include "gc/stress.h"

namespace bromo {
namespace gc {
namespace {

// A thread's buffers double from the first size, so one that hardly allocates wastes little.
constexpr size_t kFirstBufferSize = 2 * kKB;
// A pause wastes what is left of a reserve, so that is a small part of what the thread has used.
constexpr size_t kUsedPerReserved = 16;
constexpr size_t kLargestReserve = 512 * kKB;
// A buffer with more than this left is kept, and the object that does not fit goes elsewhere.
constexpr size_t kMostBufferWaste = 512;
// Compiled code initialises a new object of up to this size without barriers.
constexpr size_t kLargestWithoutBarriers = 4 * kKB;
// A program that has allocated this much will gain more from huge pages than they cost.
constexpr uint64_t kLongRunAllocation = 2 * kGB;
// One in this many of the stress mode's collections is a full one, and one a concurrent cycle.
constexpr uint64_t kStressKinds = 16;

// Threads that run out together take turns, and all but the first find room without a pause.
std::mutex collection_mutex;
OverheadLimit overhead_limit;
thread_local bool has_exceeded_overhead_limit = false;
std::atomic<uint64_t> total_allocated = 0;

// The memory that the calling thread's buffer is part of. It lapses when that is retired.
struct Reserve {
  Chunk chunk;
  size_t used_since_pause = 0;
};
thread_local constinit Reserve reserve;

size_t room_in_reserve(const Thread& thread) {
  if (thread.allocation_end == 0) reserve = {};
  return reserve.chunk.end - thread.allocation_top;
}

// Memory for one object. If the chunk is larger, it is the thread's next reserve.
class Allocation {
 public:
  Allocation(Thread& thread, const Class& cls, size_t size)
      : thread_(thread), size_(size), may_be_old_(cls.kind != ObjectKind::kMirror) {}

  Chunk run() {
    if (Chunk chunk = attempt(Effort::kNone)) return chunk;
    has_exceeded_overhead_limit = false;
    // The critical section that a collection waits for may in turn be waiting for this thread.
    if (is_collection_held_off()) {
      if (Chunk chunk = attempt(Effort::kFullCollection)) return chunk;
    }
    std::unique_lock<std::mutex> turn;
    // Whoever has the lock may be waiting for this thread's critical section.
    if (thread_.critical_depth == 0) turn = lock_safely(thread_, collection_mutex);
    if (Chunk chunk = attempt(Effort::kNone)) return chunk;
    CollectionPause pause(thread_, CollectionPause::Moves::kNecessarily);
    return pause.may_move_objects() ? collect(pause.world()) : attempt(Effort::kFullCollection);
  }

 private:
  size_t preferred_size() const {
    bool keeps_buffer = room_in_reserve(thread_) > kMostBufferWaste;
    if (keeps_buffer || options().stress_gc_interval != 0) return size_;
    size_t earned = std::min(reserve.used_since_pause / kUsedPerReserved, kLargestReserve);
    return std::max<size_t>({size_, thread_.allocation_buffer_size, kFirstBufferSize,
                             align_down(earned, kLargestBufferSize)});
  }

  // A mirror is always born young, since where its references are is not known until later.
  Chunk attempt(Effort spent) const {
    bool is_born_old = may_be_old_ && the_collector->is_born_old(size_);
    Chunk chunk = is_born_old ? the_collector->allocate_old(size_, spent)
                              : the_collector->allocate_young(size_, preferred_size());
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
    if (Chunk chunk = is_futile ? Chunk() : attempt(Effort::kFullCollection)) return chunk;
    if (!the_collector->has_kept_soft_reference()) {
      // Programs that name no collector expect what HotSpot's default one says.
      has_exceeded_overhead_limit = is_futile && options().collector == Collector::kParallel;
      return {};
    }
    request.clears_soft_references = true;
    the_collector->collect_full(pause, request);
    return attempt(Effort::kFullCollection);
  }

  static bool exceeds_overhead_limit(Interval collection) {
    if (heap::collector() != Collector::kParallel || !options().use_gc_overhead_limit) return false;
    MemoryUsage usage = heap::usage();
    return overhead_limit.is_exceeded_by(collection, usage.max - usage.used, usage.max);
  }

  Thread& thread_;
  const size_t size_;
  const bool may_be_old_;
};

void collect_for_stress(Thread& thread) {
  CollectionPause pause(thread, CollectionPause::Moves::kIfPossible);
  if (!pause.may_move_objects()) return;
  uint64_t kind = stress::random_below(kStressKinds);
  ConcurrentCycle* cycle = the_collector->cycle();
  bool is_done = false;
  if (kind == 1 && cycle != nullptr && !cycle->is_active()) {
    is_done = the_collector->start_cycle(pause.world(), GcCause::kStress);
  } else if (kind != 0) {
    is_done = the_collector->collect_young(pause.world(), {GcCause::kStress});
  }
  if (!is_done) the_collector->collect_full(pause.world(), {GcCause::kStress});
}

void count_allocation(size_t size) {
  static constinit std::atomic<bool> is_long_run = false;
  uint64_t total = total_allocated.fetch_add(size, std::memory_order_relaxed);
  if (total >= kLongRunAllocation && !is_long_run.load() && !is_long_run.exchange(true)) {
    use_huge_pages_throughout();
  }
}

// Counts a part of `chunk` as the thread's, and zeroes it.
void hand_over(Thread& thread, const Chunk& chunk, Range part) {
  thread.allocated_bytes += part.size();
  count_allocation(part.size());
  // Last, since an atomic instruction would wait for these stores to reach the cache.
  Address dirty_end = std::clamp(chunk.untouched, part.start, part.end);
  std::memset(pointer_at<void>(part.start), 0, dirty_end - part.start);
}

// Extends the buffer over an object and beyond.
Address allocate_in_reserve(Thread& thread, size_t size) {
  Address start = std::exchange(thread.allocation_top, thread.allocation_top + size);
  Address end = align_down(thread.allocation_top + kLargestBufferSize, kCacheLineSize);
  Range added{thread.allocation_end, std::min(end, reserve.chunk.end)};
  thread.allocation_end = added.end;
  reserve.used_since_pause += added.size();
  hand_over(thread, reserve.chunk, added);
  return start;
}

// For an object that does not fit in the buffer. Zero if the heap is exhausted.
Address allocate_zeroed(Thread& thread, const Class& cls, size_t size) {
  if (size <= room_in_reserve(thread) && !the_collector->is_born_old(size)) {
    return allocate_in_reserve(thread, size);
  }
  Chunk chunk = Allocation(thread, cls, size).run();
  if (!chunk) return 0;
  if (chunk.size() == size) {
    hand_over(thread, chunk, chunk);
    return chunk.start;
  }
  retire_allocation_buffer(thread);
  reserve.chunk = chunk;
  thread.allocation_top = thread.allocation_end = chunk.start;
  thread.allocation_buffer_size = std::min(2 * chunk.size(), kLargestBufferSize);
  return allocate_in_reserve(thread, size);
}

void enter_in_old_generation(Object* object, const Class& cls, size_t size) {
  Address start = address_of(object);
  SlotRecorder slots(Sharing::kShared);
  slots.record(object, cls, start);
  slots.flush();
  if (size <= kLargestWithoutBarriers) card_table.dirty(Range{start, start + size});
  the_collector->adopt_old_object(object);
}

}  // namespace

void retire_allocation_buffer(Thread& thread) {
  size_t unused = thread.allocation_end - thread.allocation_top;
  thread.allocated_bytes -= unused;
  total_allocated.fetch_sub(unused, std::memory_order_relaxed);
  thread.allocation_top = thread.allocation_end = 0;
  if (unused > gc::kMostBufferWaste) thread.allocation_buffer_size /= 2;
}

void shorten_allocation_buffer(Thread& thread, size_t size) {
  size_t unused = thread.allocation_end - thread.allocation_top;
  if (unused <= size) return;
  size_t lost = unused - align_down(size, kObjectAlignment);
  thread.allocated_bytes -= lost;
  total_allocated.fetch_sub(lost, std::memory_order_relaxed);
  thread.allocation_end -= lost;
  thread.allocation_buffer_size /= 4;
}

}  // namespace gc

Object* heap::allocate(Thread& thread, Class& cls, size_t size, int32_t length) {
  BROMO_ASSERT(thread.no_safepoint_depth == 0);
  if (gc::stress::is_collection_due()) gc::collect_for_stress(thread);
  Address start = thread.allocation_top;
  if (size <= thread.allocation_end - start) {
    thread.allocation_top += size;
  } else if ((start = gc::allocate_zeroed(thread, cls, size)) == 0) {
    return nullptr;
  }
  auto* object = pointer_at<Object>(start);
  if (cls.is_array() || cls.kind == ObjectKind::kMirror) {
    object->field<int32_t>(Array::kLengthOffset) = length;
  }
  object->header().store(header::initial(&cls), std::memory_order_relaxed);
  if (gc::role_map[object] != gc::Role::kYoung) gc::enter_in_old_generation(object, cls, size);
  return object;
}

bool heap::exceeded_overhead_limit() { return gc::has_exceeded_overhead_limit; }

uint64_t heap::allocated_bytes(const Thread& thread) {
  uint64_t unused = thread.allocation_end - thread.allocation_top;
  // The thread may be between two buffers.
  return thread.allocated_bytes - (unused <= gc::kLargestBufferSize ? unused : 0);
}

uint64_t heap::total_allocated_bytes(const WorldStopped& world) {
  uint64_t total = gc::total_allocated.load();
  for (const Thread* thread : world.threads()) {
    total -= thread->allocation_end - thread->allocation_top;
  }
  return total;
}

}  // namespace bromo
