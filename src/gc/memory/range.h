// A stretch of the heap.
#pragma once

#include <cstddef>

#include "base/bits.h"

namespace bromo::gc {

inline constexpr size_t kCacheLineSize = 64;

struct Range {
  size_t size() const { return end - start; }
  bool is_empty() const { return start == end; }
  bool contains(Address address) const { return address >= start && address < end; }

  Address start = 0, end = 0;
};

}  // namespace bromo::gc
