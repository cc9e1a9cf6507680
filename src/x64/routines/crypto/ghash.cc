// GCM's authentication function: the input is a polynomial, evaluated at the key in GF(2^128).
//
// RFC 8452, appendix A: with each block's bytes reversed and the key multiplied by x, GHASH is
// POLYVAL, whose products two carry-less multiplications reduce.
#include <immintrin.h>
#include <sys/platform/x86.h>

#include "x64/routines/arguments.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

constexpr uint64_t kPolynomial = uint64_t{0xc2} << 56;  // The upper half, less its leading term.
constexpr int kBatch = 8;                               // Blocks that share one reduction.
constexpr int kWideBatch = 32;

#pragma clang attribute push(__attribute__((target("pclmul,ssse3"))), apply_to = function)

class SumOfProducts {
 public:
  void add(Vector left, Vector right) {
    add_parts(_mm_clmulepi64_si128(left, right, 0x00),
              _mm_clmulepi64_si128(left, right, 0x01) ^ _mm_clmulepi64_si128(left, right, 0x10),
              _mm_clmulepi64_si128(left, right, 0x11));
  }

  void add_parts(Vector low, Vector middle, Vector high) {
    low_ ^= low;
    middle_ ^= middle;
    high_ ^= high;
  }

  Vector reduce() const { return high_ ^ fold(middle_ ^ fold(low_)); }

 private:
  // Divides by x^64.
  static Vector fold(Vector value) {
    constexpr int kSwapHalves = 0x4e;
    return _mm_shuffle_epi32(value, kSwapHalves) ^
           _mm_clmulepi64_si128(value, _mm_set_epi64x(0, kPolynomial), 0x00);
  }

  Vector low_{}, middle_{}, high_{};
};

Vector multiply(Vector left, Vector right) {
  SumOfProducts product;
  product.add(left, right);
  return product.reduce();
}

Vector byte_reversal() {
  return _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

Vector load_block(const uint8_t* at) { return _mm_shuffle_epi8(load_vector(at), byte_reversal()); }

Vector times_x(uint64_t high, uint64_t low) {
  uint64_t carry = high >> 63;
  return _mm_set_epi64x((high << 1 | low >> 63) ^ (kPolynomial & -carry), low << 1 | carry);
}

Vector absorb(Vector state, Vector key, const uint8_t* at, int32_t blocks) {
  if (blocks >= 2 * kBatch) {
    Vector powers[kBatch] = {key};
    for (int i = 1; i < kBatch; i++) powers[i] = multiply(powers[i - 1], key);
    for (; blocks >= kBatch; blocks -= kBatch, at += kBatch * kVectorSize) {
      SumOfProducts sum;
      for (int i = 1; i < kBatch; i++) {
        sum.add(load_block(at + i * kVectorSize), powers[kBatch - 1 - i]);
      }
      sum.add(state ^ load_block(at), powers[kBatch - 1]);
      state = sum.reduce();
    }
  }
  for (; blocks > 0; blocks--, at += kVectorSize) state = multiply(state ^ load_block(at), key);
  return state;
}

#pragma clang attribute pop
#pragma clang attribute push(__attribute__((target("pclmul,vpclmulqdq,avx512f,avx512bw"))), \
                             apply_to = function)

using Wide = __m512i;

Vector sum_lanes(Wide lanes) {
  __m256i half = _mm512_castsi512_si256(lanes) ^ _mm512_extracti64x4_epi64(lanes, 1);
  return _mm256_castsi256_si128(half) ^ _mm256_extracti128_si256(half, 1);
}

// The same with four blocks to a register, for a whole number of wide batches.
Vector absorb_widely(Vector state, Vector key, const uint8_t* at, int32_t blocks) {
  Vector falling_powers[kWideBatch];
  auto power = [&](int exponent) -> Vector& { return falling_powers[kWideBatch - exponent]; };
  power(1) = key;
  for (int i = 2; i <= kWideBatch; i++) power(i) = multiply(power(i / 2), power(i - i / 2));
  for (; blocks > 0; blocks -= kWideBatch, at += kWideBatch * kVectorSize) {
    Wide low{}, middle{}, high{};
#pragma unroll
    for (int i = kWideBatch - 4; i >= 0; i -= 4) {
      Wide left = _mm512_shuffle_epi8(_mm512_loadu_si512(at + i * kVectorSize),
                                      _mm512_broadcast_i32x4(byte_reversal()));
      if (i == 0) left ^= _mm512_zextsi128_si512(state);
      Wide right = _mm512_loadu_si512(falling_powers + i);
      low ^= _mm512_clmulepi64_epi128(left, right, 0x00);
      middle ^=
          _mm512_clmulepi64_epi128(left, right, 0x01) ^ _mm512_clmulepi64_epi128(left, right, 0x10);
      high ^= _mm512_clmulepi64_epi128(left, right, 0x11);
    }
    SumOfProducts sum;
    sum.add_parts(sum_lanes(low), sum_lanes(middle), sum_lanes(high));
    state = sum.reduce();
  }
  return state;
}

#pragma clang attribute pop

// The key's powers are worked out at each call, which only a long input repays.
int32_t blocks_to_absorb_widely(int32_t blocks) {
  bool suits = blocks >= 4 * kWideBatch && CPU_FEATURE_ACTIVE(VPCLMULQDQ) &&
               CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW);
  return suits ? blocks - blocks % kWideBatch : 0;
}

// The state and the key are two longs each, the more significant first.
Outcome process_blocks(Bytes bytes, int32_t start, int32_t blocks, Longs state, Longs key) {
  if (!bytes.holds(start, int64_t{blocks} * kVectorSize) || !state.holds(0, 2) ||
      !key.holds(0, 2)) {
    return kDeclined;
  }
  Vector result = _mm_set_epi64x(*state.at(0), *state.at(1));
  Vector shifted_key = times_x(*key.at(0), *key.at(1));
  int32_t wide = blocks_to_absorb_widely(blocks);
  if (wide > 0) result = absorb_widely(result, shifted_key, bytes.at(start), wide);
  result = absorb(result, shifted_key, bytes.at(start + wide * kVectorSize), blocks - wide);
  *state.at(0) = result[1];
  *state.at(1) = result[0];
  return {};
}

}  // namespace

LibraryRoutine for_ghash(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(PCLMULQDQ)) return {};
  return choose(method, {{"processBlocks", "([BII[J[J)V", process_blocks}});
}

}  // namespace bromo::routines
