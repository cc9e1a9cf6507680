// Each lane takes every eighth block, and so multiplies by the key's eighth power. In the last
// round the lanes multiply by its powers from 8 down to 1 instead, and their sum is the result.
//
// Paper: Goll and Gueron, "Vectorization of Poly1305 Message Authentication Code" (2015).
#include "x64/routines/crypto/poly1305_wide.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

namespace bromo::routines::poly1305 {
namespace {

constexpr size_t kStride = size_t{8} * kBlockSize;
constexpr size_t kShortest = 4 * kStride;  // With less, the powers cost more than they save.

// A number of 130 bits is in limbs of 44, 44 and 42, each of which may be one bit over.
constexpr int kLimbBits = 44, kTopBits = 42;
constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;
constexpr uint64_t kTopMask = (uint64_t{1} << kTopBits) - 1;
constexpr int kHighShift = 128 - 2 * kLimbBits;  // Where 2^128 is in the top limb.

#pragma clang attribute push(__attribute__((target("avx512f,avx512ifma"))), apply_to = function)

using Lanes [[gnu::vector_size(64)]] = uint64_t;

struct Numbers {
  Lanes bottom, middle, top;
};

Numbers to_limbs(Lanes first_words, Lanes second_words, Lanes highs) {
  return {first_words & kLimbMask,
          (first_words >> kLimbBits | second_words << (64 - kLimbBits)) & kLimbMask,
          second_words >> (64 - kHighShift) | highs << kHighShift};
}

// The number is in the lanes where `mask` is 1, and the others hold zero.
Numbers spread(DoubleWord low, uint64_t high, Lanes mask) {
  return to_limbs(mask * static_cast<uint64_t>(low), mask * static_cast<uint64_t>(low >> 64),
                  mask * high);
}

Numbers add_blocks(const Numbers& sums, const uint8_t* blocks) {
  Lanes first = _mm512_loadu_si512(blocks), second = _mm512_loadu_si512(blocks + sizeof(Lanes));
  Numbers addends =
      to_limbs(__builtin_shufflevector(first, second, 0, 2, 4, 6, 8, 10, 12, 14),
               __builtin_shufflevector(first, second, 1, 3, 5, 7, 9, 11, 13, 15), Lanes{} + 1);
  return {sums.bottom + addends.bottom, sums.middle + addends.middle, sums.top + addends.top};
}

// A sum of products: low + high * 2^52.
struct Column {
  Lanes low, high;
};

[[gnu::always_inline]] inline Column dot(const Numbers& left, const Numbers& right) {
  Column sum{};
  for (Lanes Numbers::* limb : {&Numbers::bottom, &Numbers::middle, &Numbers::top}) {
    sum.low = _mm512_madd52lo_epu64(sum.low, left.*limb, right.*limb);
    sum.high = _mm512_madd52hi_epu64(sum.high, left.*limb, right.*limb);
  }
  return sum;
}

// 2^130 counts as 5, so what lies three limbs up counts as 20.
[[gnu::always_inline]] inline Numbers multiply(const Numbers& left, const Numbers& right) {
  constexpr int kIntoNextLimb = 52 - kLimbBits;
  Column first = dot(left, {right.bottom, right.top * 20, right.middle * 20});
  Column second = dot(left, {right.middle, right.bottom, right.top * 20});
  Column third = dot(left, {right.top, right.middle, right.bottom});
  Lanes bottom = first.low + (third.high << kIntoNextLimb) * 20;
  Lanes middle = second.low + (first.high << kIntoNextLimb);
  Lanes top = third.low + (second.high << kIntoNextLimb);
  return {(bottom & kLimbMask) + (top >> kTopBits) * 5,
          (middle & kLimbMask) + (bottom >> kLimbBits), (top & kTopMask) + (middle >> kLimbBits)};
}

Numbers blend(__mmask8 mask, const Numbers& if_clear, const Numbers& if_set) {
  return {_mm512_mask_blend_epi64(mask, if_clear.bottom, if_set.bottom),
          _mm512_mask_blend_epi64(mask, if_clear.middle, if_set.middle),
          _mm512_mask_blend_epi64(mask, if_clear.top, if_set.top)};
}

void add_lanes(const Numbers& sums, DoubleWord& low, uint64_t& high) {
  uint64_t bottom = __builtin_reduce_add(sums.bottom);
  uint64_t middle = __builtin_reduce_add(sums.middle);
  uint64_t top = __builtin_reduce_add(sums.top);
  DoubleWord below_top = (DoubleWord{middle} << kLimbBits) + bottom + (top >> kTopBits) * 5;
  high = (top & kTopMask) >> kHighShift;
  high += __builtin_add_overflow(below_top, DoubleWord{top} << 2 * kLimbBits, &low) ? 1 : 0;
}

void absorb(std::span<const uint8_t> bytes, DoubleWord key, DoubleWord& low, uint64_t& high) {
  Numbers eighth_power = spread(key, 0, Lanes{} + 1);
  Numbers last_powers = eighth_power;
  // The lanes whose distance from the last has bit 0, 1 or 2 set.
  for (__mmask8 lanes : {0b01010101, 0b00110011, 0b00001111}) {
    last_powers = blend(lanes, last_powers, multiply(last_powers, eighth_power));
    eighth_power = multiply(eighth_power, eighth_power);
  }
  Numbers sums = spread(low, high, Lanes{1});
  for (; bytes.size() > kStride; bytes = bytes.subspan(kStride)) {
    sums = multiply(add_blocks(sums, bytes.data()), eighth_power);
  }
  add_lanes(multiply(add_blocks(sums, bytes.data()), last_powers), low, high);
}

#pragma clang attribute pop

}  // namespace

size_t absorb_widely(std::span<const uint8_t> bytes, DoubleWord key, DoubleWord& low,
                     uint64_t& high) {
  static const bool kIsSupported = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512_IFMA);
  if (bytes.size() < kShortest || !kIsSupported) return 0;
  size_t size = bytes.size() / kStride * kStride;
  absorb(bytes.first(size), key, low, high);
  return size;
}

}  // namespace bromo::routines::poly1305
