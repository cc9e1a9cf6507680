// Unsigned numbers in seven bits to a byte, low bits first. The top bit says that more follow.
#pragma once

#include <cstdint>
#include <vector>

namespace bromo {

inline void write_varint(std::vector<uint8_t>& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<uint8_t>(value | 0x80));
  bytes.push_back(static_cast<uint8_t>(value));
}

inline uint64_t read_varint(const uint8_t*& position) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *position++;
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

}  // namespace bromo
