// A buffer is zeroed when a thread takes it, so generated code writes only a header. It is small
// enough to stay in the cache until it is used. A busy thread takes several at once, as its
// reserve: each allocation then prefetches a piece of the next one, and zeroing that waits for no
// memory.
#include "gc/allocation.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "gc/collectors/garbage_collector.h"
#include "gc/heap.h"
#include "gc/memory/pages.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"
#include "gc/room.h"
#include "gc/stress.h"
#include "threads/safepoint.h"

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

std::atomic<uint64_t> total_allocated = 0;

// The memory that the calling thread's buffer is part of. It lapses when that is retired.
struct Reserve {
  Chunk chunk;
  size_t used_since_pause = 0;
};
thread_local constinit Reserve reserve;

size_t room_in_buffer(const Thread& thread) {
  return thread.allocation_end - thread.allocation_top;
}

size_t room_in_reserve(const Thread& thread) {
  if (thread.allocation_end == 0) reserve = {};
  return reserve.chunk.end - thread.allocation_top;
}

// How much to ask for, along with an object. What is more than the object is the next reserve.
size_t preferred_size(const Thread& thread, size_t object_size) {
  bool keeps_buffer = room_in_reserve(thread) > kMostBufferWaste;
  if (keeps_buffer || options().stress_gc_interval != 0) return object_size;
  size_t earned = std::min(reserve.used_since_pause / kUsedPerReserved, kLargestReserve);
  return std::max<size_t>({object_size, thread.allocation_buffer_size, kFirstBufferSize,
                           align_down(earned, kLargestBufferSize)});
}

// It waits out each pause, which would otherwise wait for the pages that it is replacing, or for
// the processor that it has.
void switch_to_huge_pages(Thread& thread) {
  SafeScope safe(thread);
  use_huge_pages_throughout([&] { RunningScope wait_for_end_of_pause(thread); });
}

void count_allocation(size_t size) {
  static constinit std::atomic<bool> is_long_run = false;
  uint64_t total = total_allocated.fetch_add(size, std::memory_order_relaxed);
  if (total >= kLongRunAllocation && !is_long_run.load() && !is_long_run.exchange(true)) {
    start_vm_thread("Huge pages", switch_to_huge_pages);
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

// Stops counting memory that the thread will not use after all.
void take_back(Thread& thread, size_t size) {
  thread.allocated_bytes -= size;
  total_allocated.fetch_sub(size, std::memory_order_relaxed);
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
  Chunk chunk = find_room(thread, cls, size, [&] { return preferred_size(thread, size); });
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
  size_t unused = room_in_buffer(thread);
  take_back(thread, unused);
  thread.allocation_top = thread.allocation_end = 0;
  if (unused > kMostBufferWaste) thread.allocation_buffer_size /= 2;
}

void shorten_allocation_buffer(Thread& thread, size_t size) {
  size_t unused = room_in_buffer(thread);
  if (unused <= size) return;
  size_t lost = unused - align_down(size, kObjectAlignment);
  take_back(thread, lost);
  thread.allocation_end -= lost;
  thread.allocation_buffer_size /= 4;
}

}  // namespace gc

Object* heap::allocate(Thread& thread, Class& cls, size_t size, int32_t length) {
  BROMO_ASSERT(thread.no_safepoint_depth == 0);
  gc::stress::count_allocation(thread);
  Address start = thread.allocation_top;
  if (size <= gc::room_in_buffer(thread)) {
    thread.allocation_top += size;
  } else {
    start = gc::allocate_zeroed(thread, cls, size);
    if (start == 0) return nullptr;
  }
  auto* object = pointer_at<Object>(start);
  if (cls.is_array() || cls.kind == ObjectKind::kMirror) {
    object->field<int32_t>(Array::kLengthOffset) = length;
  }
  object->header().store(header::initial(&cls), std::memory_order_relaxed);
  if (!gc::is_young(object)) gc::enter_in_old_generation(object, cls, size);
  return object;
}

uint64_t heap::allocated_bytes(const Thread& thread) {
  uint64_t unused = gc::room_in_buffer(thread);
  // The thread may be between two buffers.
  return thread.allocated_bytes - (unused <= gc::kLargestBufferSize ? unused : 0);
}

uint64_t heap::total_allocated_bytes(const WorldStopped& world) {
  uint64_t total = gc::total_allocated.load();
  for (const Thread* thread : world.threads()) total -= gc::room_in_buffer(*thread);
  return total;
}

}  // namespace bromo
