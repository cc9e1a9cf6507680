// Which parts of low memory are mapped. A segment is never unmapped again.
#pragma once

#include <array>
#include <atomic>

#include "base/low_memory.h"

namespace bromo {

inline constexpr size_t kLowSegmentSize = 16 * kMB;
inline constinit std::array<std::atomic<bool>, kLowMemoryEnd / kLowSegmentSize>
    is_low_segment_mapped = {};

// Whether a T there can be read without a fault. Safe in signal handlers.
template <typename T>
bool is_readable_low(const T* pointer) {
  const Address start = address_of(pointer);
  return start % alignof(T) == 0 && start < kLowMemoryEnd - sizeof(T) &&
         is_low_segment_mapped[start / kLowSegmentSize] &&
         is_low_segment_mapped[(start + sizeof(T) - 1) / kLowSegmentSize];
}

}  // namespace bromo
