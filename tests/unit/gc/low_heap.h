// A heap for tests of spaces. It is in low memory, since ASan takes the real heap's addresses.
#pragma once

#include "base/low_memory.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {

// Also makes fresh side tables. It is never freed, as the prefaulter may yet touch it.
inline Range reserve_low_heap(size_t size) {
  const Address start = allocate_low_pages(size);
  const Range heap{start, start + size};
  BROMO_CHECK(start != 0 && mark_map.reserve(heap) && slot_map.reserve(heap));
  return heap;
}

}  // namespace bromo::gc
