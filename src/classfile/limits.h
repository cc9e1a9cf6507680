// The limits that the class-file format sets (JVMS 4.11).
#pragma once

#include <cstddef>
#include <cstdint>

namespace bromo {

inline constexpr size_t kMaxArrayDimensions = 255;
inline constexpr int kMaxArgumentSlots = 255;  // With the receiver.
inline constexpr size_t kMaxCodeLength = UINT16_MAX;

}  // namespace bromo
