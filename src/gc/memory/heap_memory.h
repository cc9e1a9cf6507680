// The address space of the heap, and its pages.
#pragma once

#include <cstddef>

#include "gc/memory/range.h"

namespace bromo::gc {

inline constexpr size_t kHugePageSize = 2 * kMB;

// Reserves the heap and its side tables. Empty if the system refuses.
Range reserve_heap(size_t size, size_t alignment);
Range heap_range();

// For a part of the heap that will be old. Side tables are read at random there, so once it is
// large they gain from huge pages as much as the heap does.
void prepare_for_old_objects(Range range);

// With -XX:+AlwaysPreTouch, makes the kernel supply the pages of a range that is still zero.
void pretouch(Range range);
// Gives the pages of a free range back to the kernel. They read as zero afterwards.
void release_pages(Range range);
// With -XX:+VerifyHeap, overwrites memory that was just freed, so that a stale pointer fails soon.
void poison(Range range);

}  // namespace bromo::gc
