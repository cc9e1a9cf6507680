// A 64-bit lane holds a 52-bit digit, so thousands of partial products add up in it with no carry.
// The carries are made once, when the sums are packed into limbs.
//
// Paper: Gueron and Krasnov, "Accelerating Big Integer Arithmetic Using Intel IFMA Extensions"
// (2016).
#include "x64/routines/numbers/wide_products.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

#include <algorithm>
#include <array>
#include <utility>

namespace bromo::routines {
namespace {

using Digit = uint64_t;
using DoubleDigit = unsigned __int128;

constexpr int kDigitBits = 52;
constexpr Digit kDigitMask = (Digit{1} << kDigitBits) - 1;
constexpr int kLanes = 8;
constexpr int kIntsPerVector = kLanes * kDigitBits / 32;

// In ints. With less, converting to digits and back costs more than it saves.
constexpr size_t kShortest = 16;
constexpr size_t kLongestFactor = 40 * kIntsPerVector;
constexpr int kMaxModulusVectors = 10;  // For 4,096 bits, and all in registers.

constexpr int digits_for(size_t ints) { return (32 * ints + kDigitBits - 1) / kDigitBits; }
constexpr int vectors_for(size_t ints) { return (ints + kIntsPerVector - 1) / kIntsPerVector; }

bool is_supported() {
  static const bool kSupported = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512_IFMA) &&
                                 CPU_FEATURE_ACTIVE(AVX512_VBMI) && CPU_FEATURE_ACTIVE(BMI2);
  return kSupported;
}

// For each byte of a vector of digits, where it is in a vector of a magnitude's ints.
constexpr auto kDigitBytes = [] {
  std::array<uint8_t, 64> places{};
  for (int i = 0; i < 64; i++) {
    int significance = i / 8 * kDigitBits / 8 + i % 8;
    places[i] = (15 - significance / 4) * 4 + significance % 4;
  }
  return places;
}();

#pragma clang attribute push(__attribute__((target("avx512f,avx512ifma,avx512vbmi,bmi2"))), \
                             apply_to = function)

using Wide = __m512i;

// Digits `8 * index` and up, which are zero beyond the number's end.
Wide load_digits(Magnitude number, int index) {
  int64_t ints_left = std::ssize(number) - index * kIntsPerVector;
  auto present = static_cast<__mmask16>(0xffff0000 >> std::clamp<int64_t>(ints_left, 0, 16));
  Wide ints = _mm512_maskz_loadu_epi32(present, number.data() + ints_left - 16);
  Wide digits = _mm512_permutexvar_epi8(_mm512_loadu_si512(kDigitBytes.data()), ints);
  return _mm512_srlv_epi64(digits, _mm512_setr_epi64(0, 4, 0, 4, 0, 4, 0, 4)) & kDigitMask;
}

// Sum i has the weight of digit i. Reads as many as the limbs span.
void pack(const uint64_t* sums, std::span<uint64_t> limbs) {
  DoubleDigit pending = 0;
  unsigned bits = 0;
  for (uint64_t& limb : limbs) {
    for (; bits < 64; bits += kDigitBits) pending += DoubleDigit{*sums++} << bits;
    limb = static_cast<uint64_t>(pending);
    pending >>= 64;
    bits -= 64;
  }
}

// A number in memory, with two vectors of zeros on either side.
class PaddedDigits {
 public:
  explicit PaddedDigits(Magnitude number) : count_(digits_for(number.size())) {
    for (int i = -kPadding; i < vectors_for(number.size()) + kPadding; i++) {
      vectors_[kPadding + i] = i < 0 ? Wide{} : load_digits(number, i);
    }
  }

  int count() const { return count_; }
  const Digit* at(int index) const {
    return reinterpret_cast<const Digit*>(vectors_ + kPadding) + index;
  }

 private:
  static constexpr int kPadding = 2;

  int count_;
  Wide vectors_[vectors_for(kLongestFactor) + 2 * kPadding];
};

// The low and the high halves of all the products that start in eight neighbouring columns.
struct Halves {
  Wide low{}, high{};
};

Halves sum_columns(const PaddedDigits& left, const PaddedDigits& right, int column) {
  constexpr int kChains = 4;  // Sums that do not wait for each other.
  Halves chains[kChains];
  int end = std::min(column + kLanes, right.count());
  for (int i = std::max(0, column - left.count() + 1); i < end; i += kChains) {
    for (int j = 0; j < kChains; j++) {
      Wide digits = _mm512_loadu_si512(left.at(column - i - j));
      Wide factor = _mm512_set1_epi64(*right.at(i + j));
      chains[j] = {_mm512_madd52lo_epu64(chains[j].low, digits, factor),
                   _mm512_madd52hi_epu64(chains[j].high, digits, factor)};
    }
  }
  Halves total;
  for (const Halves& chain : chains) total = {total.low + chain.low, total.high + chain.high};
  return total;
}

void multiply(Magnitude left_ints, Magnitude right_ints, std::span<uint64_t> product) {
  PaddedDigits left(left_ints);
  PaddedDigits right(right_ints);
  Wide sums[2 * vectors_for(kLongestFactor) + 1];
  Wide earlier_high{};
  for (int i = 0; i < vectors_for(2 * product.size()); i++) {
    auto [low, high] = sum_columns(left, right, i * kLanes);
    sums[i] = low + _mm512_alignr_epi64(high, earlier_high, kLanes - 1);
    earlier_high = high;
  }
  pack(reinterpret_cast<const uint64_t*>(sums), product);
}

Digit low_half(Digit left, Digit right) { return left * right & kDigitMask; }
Digit high_half(Digit left, Digit right) {
  return static_cast<Digit>(DoubleDigit{left << (64 - kDigitBits)} * right >> 64);
}

// Each step adds `left` times a digit of `right`, then the multiple of the modulus that clears the
// lowest sum, and drops that sum. All waits for the lowest sum, so that is worked out in a general
// register, which is quicker than fetching it from its vector.
template <int kVectors>
void multiply_and_reduce(Magnitude left_ints, Magnitude right_ints, Magnitude modulus_ints,
                         uint64_t inverse, std::span<uint64_t> result) {
  // The steps divide by a little more than Montgomery's radix, so `right` is scaled to make up.
  int steps = digits_for(modulus_ints.size());
  int scale = steps * kDigitBits - 32 * static_cast<int>(modulus_ints.size());
  Wide left[kVectors], modulus[kVectors], sums[kVectors + 1]{}, right[kVectors + 1]{};
  Wide earlier{};
  for (int i = 0; i < kVectors; i++) {
    left[i] = load_digits(left_ints, i);
    modulus[i] = load_digits(modulus_ints, i);
    Wide digits = load_digits(right_ints, i);
    Wide below = _mm512_alignr_epi64(digits, earlier, kLanes - 1);
    earlier = digits;
    right[i] = (digits << scale | below >> (kDigitBits - scale)) & kDigitMask;
  }

  const auto* factor = reinterpret_cast<const Digit*>(right);
  for (int i = 0; i < kVectors; i++) {
    sums[i] = _mm512_madd52lo_epu64(Wide{}, left[i], _mm512_set1_epi64(factor[0]));
  }
  uint64_t lowest = sums[0][0];
  for (; steps > 0; steps--, factor++) {
    Digit multiple = low_half(lowest, inverse);
    lowest = ((lowest + kDigitMask) >> kDigitBits) + sums[0][1] + high_half(left[0][0], factor[0]) +
             low_half(left[0][0], factor[1]) + low_half(modulus[0][1], multiple) +
             high_half(modulus[0][0], multiple);
    Wide multiples = _mm512_set1_epi64(multiple);
    for (int i = 0; i < kVectors; i++) {
      sums[i] = _mm512_madd52lo_epu64(sums[i], modulus[i], multiples);
    }
    for (int i = 0; i < kVectors; i++) {
      Wide more = _mm512_madd52hi_epu64(Wide{}, left[i], _mm512_set1_epi64(factor[0]));
      more = _mm512_madd52lo_epu64(more, left[i], _mm512_set1_epi64(factor[1]));
      more = _mm512_madd52hi_epu64(more, modulus[i], multiples);
      sums[i] = _mm512_alignr_epi64(sums[i + 1], sums[i], 1) + more;
    }
  }

  Wide stored[kVectors + 1];
  std::ranges::copy(sums, stored);
  stored[0][0] = static_cast<int64_t>(lowest);
  pack(reinterpret_cast<const uint64_t*>(stored), result);
}

#pragma clang attribute pop

// By the number of vectors, less one.
constexpr auto kReducers = []<int... kIndex>(std::integer_sequence<int, kIndex...>) {
  return std::array{multiply_and_reduce<kIndex + 1>...};
}(std::make_integer_sequence<int, kMaxModulusVectors>{});

}  // namespace

bool multiply_widely(Magnitude left, Magnitude right, std::span<uint64_t> product) {
  auto [shorter, longer] = std::minmax({left.size(), right.size()});
  if (shorter < 2 * kShortest || longer > kLongestFactor || !is_supported()) return false;
  multiply(left, right, product);
  return true;
}

bool multiply_and_reduce_widely(Magnitude left, Magnitude right, Magnitude modulus,
                                uint64_t inverse, std::span<uint64_t> result) {
  int vectors = vectors_for(modulus.size());
  if (modulus.size() < kShortest || vectors > kMaxModulusVectors || !is_supported()) return false;
  kReducers[vectors - 1](left, right, modulus, inverse, result);
  return true;
}

}  // namespace bromo::routines
