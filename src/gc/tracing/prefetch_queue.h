// A short queue for items whose memory is on its way to the cache.
#pragma once

#include <array>
#include <cstddef>

namespace bromo::gc {

template <typename Item, size_t kCapacity>
class PrefetchQueue {
 public:
  size_t size() const { return tail_ - head_; }
  bool is_empty() const { return head_ == tail_; }
  bool is_full() const { return size() == kCapacity; }

  // From the oldest.
  Item operator[](size_t index) const { return items_[(head_ + index) % kCapacity]; }
  void push(Item item) { items_[tail_++ % kCapacity] = item; }
  Item pop() { return items_[head_++ % kCapacity]; }

 private:
  std::array<Item, kCapacity> items_;
  size_t head_ = 0, tail_ = 0;
};

}  // namespace bromo::gc
