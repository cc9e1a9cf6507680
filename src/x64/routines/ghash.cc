// GCM's authentication function: the input is a polynomial, evaluated at the key in GF(2^128).
//
// RFC 8452, appendix A: with each block's bytes reversed and the key multiplied by x, GHASH is
// POLYVAL, whose products two carry-less multiplications reduce.
#include <sys/platform/x86.h>
#include <tmmintrin.h>
#include <wmmintrin.h>

#include "x64/routines/arguments.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

constexpr uint64_t kPolynomial = uint64_t{0xc2} << 56;  // The upper half, less its leading term.
constexpr int kBatch = 8;                               // Blocks that share one reduction.

#pragma clang attribute push(__attribute__((target("pclmul,ssse3"))), apply_to = function)

class SumOfProducts {
 public:
  void add(Vector left, Vector right) {
    low_ ^= _mm_clmulepi64_si128(left, right, 0x00);
    middle_ ^= _mm_clmulepi64_si128(left, right, 0x01) ^ _mm_clmulepi64_si128(left, right, 0x10);
    high_ ^= _mm_clmulepi64_si128(left, right, 0x11);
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

Vector load_block(const uint8_t* at) {
  return _mm_shuffle_epi8(load_vector(at),
                          _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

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

// The state and the key are two longs each, the more significant first.
Outcome process_blocks(Bytes bytes, int32_t start, int32_t blocks, Longs state, Longs key) {
  if (!bytes.holds(start, int64_t{blocks} * kVectorSize) || !state.holds(0, 2) ||
      !key.holds(0, 2)) {
    return kDeclined;
  }
  Vector result = absorb(_mm_set_epi64x(*state.at(0), *state.at(1)),
                         times_x(*key.at(0), *key.at(1)), bytes.at(start), blocks);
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
