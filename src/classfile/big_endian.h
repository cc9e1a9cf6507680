// Class files store numbers most significant byte first, at any alignment.
#pragma once

#include <cstdint>

#include "classfile/types.h"

namespace bromo {

inline uint16_t read_u2(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
inline uint32_t read_u4(const uint8_t* at) {
  return uint32_t{at[0]} << 24 | uint32_t{at[1]} << 16 | uint32_t{at[2]} << 8 | at[3];
}
inline int16_t read_s2(const uint8_t* at) { return static_cast<int16_t>(read_u2(at)); }
inline int32_t read_s4(const uint8_t* at) { return static_cast<int32_t>(read_u4(at)); }
inline CpIndex read_index(const uint8_t* at) { return CpIndex{read_u2(at)}; }

inline void write_u2(uint8_t* at, uint32_t value) {
  at[0] = static_cast<uint8_t>(value >> 8);
  at[1] = static_cast<uint8_t>(value);
}
inline void write_u4(uint8_t* at, uint32_t value) {
  write_u2(at, value >> 16);
  write_u2(at + 2, value);
}

}  // namespace bromo
