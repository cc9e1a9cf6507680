// A contiguous space that fills from the bottom: eden, a survivor space or an old generation.
#pragma once

#include <atomic>
#include <cstddef>

#include "base/prefault.h"
#include "gc/memory/allocator.h"

namespace bromo::gc {

class BumpSpace : public Allocator {
 public:
  void set_reserved(Range reserved);
  Range reserved() const { return reserved_; }

  Chunk allocate(size_t size, size_t preferred) override;
  void give_back(Range rest) override;

  // Where the objects are.
  Range occupied() const { return {reserved_.start, top_.load(std::memory_order_relaxed)}; }
  virtual size_t used() const { return occupied().size(); }
  Range usable() const { return {reserved_.start, end_}; }
  size_t capacity() const { return usable().size(); }

  // The rest is only for pauses.
  void set_capacity(size_t capacity) { end_ = reserved_.start + capacity; }
  // Says that the first `used` bytes are all objects, and that the rest is free.
  virtual void reset(size_t used);
  // Says that about `size` more bytes will be allocated soon.
  void expect(size_t size);
  // Gives back the free pages beyond the first `kept` bytes.
  void release_beyond(size_t kept);

 protected:
  void lower_top(Address top);

 private:
  Range reserved_;
  std::atomic<Address> top_ = 0;
  Address end_ = 0;
  Address untouched_ = 0;  // Memory above both this and the top is zero.
  PrefaultFront prefaulted_;
};

}  // namespace bromo::gc
