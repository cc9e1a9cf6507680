// Where threads and workers get their allocation buffers from.
#pragma once

#include <cstddef>

#include "gc/memory/range.h"

namespace bromo::gc {

struct Chunk : Range {
  explicit operator bool() const { return start != 0; }

  // From here on, which may be outside the chunk, the pages were never written and are zero.
  Address untouched = ~Address{0};
};

// Thread-safe.
class Allocator {
 public:
  virtual ~Allocator() = default;

  // At least `size` bytes and at most `preferred`, which is no smaller. Empty if there is no room.
  virtual Chunk allocate(size_t size, size_t preferred) = 0;
  // Takes back the unwritten end of a chunk, if it can.
  virtual void give_back(Range rest) = 0;
};

}  // namespace bromo::gc
