#include "gc/memory/heap_memory.h"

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
constexpr int kPoison = 0xdb;

constinit Range reserved;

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
  return reserved = heap;
}

Range heap_range() { return reserved; }

void poison(Range range) {
  if (options().verify_heap) std::memset(pointer_at<void>(range.start), kPoison, range.size());
}

}  // namespace bromo::gc
