// Memory below 2 GB, for classes, methods and code. A pointer into it fits a 32-bit immediate or
// displacement, every jump within it is a near one, and a class's address can serve as its id.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/bits.h"
#include "base/check.h"

namespace bromo {

inline constexpr Address kLowMemoryEnd = 2 * kGB;

// Returns zeroed whole pages, or 0 if the space is used up. Thread-safe.
Address allocate_low_pages(size_t size);
void free_low_pages(Address start, size_t size);

// A 32-bit pointer into low memory.
template <typename T>
class Low {
 public:
  Low() = default;
  Low(T* pointer) : bits_(static_cast<uint32_t>(address_of(pointer))) {
    BROMO_ASSERT(address_of(pointer) < kLowMemoryEnd);
  }

  T* get() const { return pointer_at<T>(bits_); }
  operator T*() const { return get(); }
  T* operator->() const { return get(); }
  uint32_t bits() const { return bits_; }

  T* load_acquire() const { return pointer_at<T>(__atomic_load_n(&bits_, __ATOMIC_ACQUIRE)); }
  void store_release(Low value) { __atomic_store_n(&bits_, value.bits_, __ATOMIC_RELEASE); }

 private:
  uint32_t bits_ = 0;
};

}  // namespace bromo
