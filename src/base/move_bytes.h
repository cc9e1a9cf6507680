// memmove for copies that are mostly short, and of array elements: no move is narrower than an
// element, so another thread never sees a torn one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace bromo {

// Moves from one to two units, as the first unit and the last.
template <size_t kUnit>
void move_ends(const uint8_t* from, uint8_t* to, size_t size) {
  uint8_t first[kUnit], last[kUnit];
  std::memcpy(first, from, kUnit);
  std::memcpy(last, from + size - kUnit, kUnit);
  std::memcpy(to, first, kUnit);
  std::memcpy(to + size - kUnit, last, kUnit);
}

inline void move_bytes(const uint8_t* from, uint8_t* to, size_t size) {
  if (size > 32) {
    std::memmove(to, from, size);
  } else if (size >= 16) {
    move_ends<16>(from, to, size);
  } else if (size >= 8) {
    move_ends<8>(from, to, size);
  } else if (size >= 4) {
    move_ends<4>(from, to, size);
  } else if (size >= 2) {
    move_ends<2>(from, to, size);
  } else if (size == 1) {
    *to = *from;
  }
}

}  // namespace bromo
