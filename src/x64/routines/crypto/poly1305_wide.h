// The bulk of a long Poly1305 message, by AVX-512 IFMA, which works on eight blocks at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace bromo::routines::poly1305 {

using DoubleWord = unsigned __int128;

inline constexpr int32_t kBlockSize = 16;

// Takes as many bytes as suit it into the sum, which is high * 2^128 + low and stays below
// 5 * 2^128. Returns their number: none, on a processor without IFMA.
size_t absorb_widely(std::span<const uint8_t> bytes, DoubleWord key, DoubleWord& low,
                     uint64_t& high);

}  // namespace bromo::routines::poly1305
