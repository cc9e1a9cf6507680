#include "gc/memory/heap_memory.h"

#include <sys/mman.h>

#include <cstring>

#include "base/low_memory.h"
#include "base/options.h"
#include "base/os.h"
#include "gc/memory/card_table.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {
namespace {

constexpr size_t kSearchStep = 64 * kMB;
// Below this much old space, a huge page of a side table would be mostly empty.
constexpr size_t kSmallOldSpace = 128 * kMB;
constexpr int kPoison = 0xdb;

constinit Range reserved;

// A huge page costs a tenth as much to fault in as the small ones that it replaces.
void prefer_huge_pages(Range range) {
  range = {align_up(range.start, kPageSize), align_down(range.end, kPageSize)};
  if (!options().use_transparent_huge_pages || range.start >= range.end) return;
  madvise(pointer_at<void>(range.start), range.size(), MADV_HUGEPAGE);
}

}  // namespace

Range reserve_heap(size_t size, size_t alignment) {
  size = align_up(size, kHugePageSize);
  // The end itself must have a compressed form.
  Address start = os::map_between(kLowMemoryEnd, kHeapEnd - kHugePageSize,
                                  std::max(alignment, kSearchStep), size, os::Access::kReadWrite);
  Range heap{start, start + size};
  if (start == 0 || !card_table.reserve(heap) || !slot_map.reserve(heap) ||
      !mark_map.reserve(heap)) {
    return {};
  }
  prefer_huge_pages(heap);
  return reserved = heap;
}

Range heap_range() { return reserved; }

void prepare_for_old_objects(Range range) {
  if (range.size() <= kSmallOldSpace) return;
  range.start += kSmallOldSpace;
  prefer_huge_pages(slot_map.memory_of(range));
  prefer_huge_pages(mark_map.memory_of(range));
  prefer_huge_pages(card_table.memory_of(range));
}

void pretouch(Range range) {
  if (!options().always_pre_touch) return;
  for (Address page = range.start; page < range.end; page += kPageSize) {
    *pointer_at<volatile char>(page) = 0;
  }
}

void release_pages(Range range) {
  os::discard(range.start, range.size());
  slot_map.discard(range);
  card_table.discard(range);
}

void poison(Range range) {
  if (options().verify_heap) std::memset(pointer_at<void>(range.start), kPoison, range.size());
}

}  // namespace bromo::gc
