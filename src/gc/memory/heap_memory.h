// The address space of the heap.
#pragma once

#include <cstddef>

#include "gc/memory/pages.h"
#include "gc/memory/range.h"

namespace bromo::gc {

// Reserves the heap and its side tables. Empty if the system refuses.
Range reserve_heap(size_t size, size_t alignment);
Range heap_range();

// With -XX:+VerifyHeap, overwrites memory that was just freed, so that a stale pointer fails soon.
void poison(Range range);

}  // namespace bromo::gc
