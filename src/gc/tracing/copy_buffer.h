// One worker's allocation buffer in the space that objects are copied to.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/memory/allocator.h"

namespace bromo::gc {

class CopyBuffer {
 public:
  // After `refills` requests to the allocator, it pretends to be out of room.
  CopyBuffer(Allocator& allocator, size_t refills) : allocator_(allocator), refills_(refills) {}

  // Zero if there is no room.
  Address allocate(size_t size) {
    if (size > free_.size()) [[unlikely]]
      return size >= refused_size_ ? 0 : allocate_slowly(size);
    free_.start += size;
    return free_.start - size;
  }

  // For the latest allocation, if another worker copied the object first.
  void undo(Range copy) {
    if (copy.end != free_.start) return allocator_.give_back(copy);
    free_.start = copy.start;
  }

  void retire() {
    if (!free_.is_empty()) allocator_.give_back(free_);
    free_ = {};
  }

 private:
  static constexpr size_t kSize = 32 * kKB;
  static constexpr size_t kMostWaste = 1 * kKB;

  [[gnu::noinline]] Address allocate_slowly(size_t size) {
    bool keeps_buffer = free_.size() > kMostWaste || size >= kSize;
    if (!keeps_buffer) retire();
    Chunk chunk;
    if (refills_ > 0) {
      refills_--;
      chunk = allocator_.allocate(size, keeps_buffer ? size : kSize);
    }
    if (!chunk) {
      refused_size_ = size;
    } else if (!keeps_buffer) {
      free_ = {chunk.start + size, chunk.end};
    }
    return chunk.start;
  }

  Range free_;
  size_t refused_size_ = SIZE_MAX;
  Allocator& allocator_;
  size_t refills_;
};

}  // namespace bromo::gc
