// Sixteen bytes at a time, with the instructions that every x86-64 has.
#pragma once

#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace bromo::routines {

using Vector = __m128i;
inline constexpr int32_t kVectorSize = sizeof(Vector);

inline Vector load_vector(const void* at) {
  return _mm_loadu_si128(static_cast<const Vector*>(at));
}
inline void store_vector(void* at, Vector value) {
  _mm_storeu_si128(static_cast<Vector*>(at), value);
}

template <typename T>
T load_unaligned(const void* at) {
  T value;
  std::memcpy(&value, at, sizeof(T));
  return value;
}
template <typename T>
void store_unaligned(void* at, T value) {
  std::memcpy(at, &value, sizeof(T));
}

// As many characters as a vector has lanes of type `Lane`, widened if need be.
template <typename Lane, typename T>
Vector load_lanes(const T* at) {
  if constexpr (sizeof(T) == sizeof(Lane)) return load_vector(at);
  return _mm_unpacklo_epi8(_mm_loadu_si64(at), Vector{});
}

template <typename Lane>
Vector broadcast(Lane value) {
  return sizeof(Lane) == 1 ? _mm_set1_epi8(value) : _mm_set1_epi16(value);
}

// A mask has a bit for each byte of a vector.
inline constexpr uint32_t kFullMask = 0xffff;

template <typename Lane>
uint32_t equal_mask(Vector left, Vector right) {
  return _mm_movemask_epi8(sizeof(Lane) == 1 ? _mm_cmpeq_epi8(left, right)
                                             : _mm_cmpeq_epi16(left, right));
}

// The first index below `count` that `mask_at` marks, or else `count`. `mask_at(i)` examines the
// lanes from index i on. The last step is moved back to end at `count`, so there is no scalar tail.
// For a short run that step starts before index 0, which is safe within an array, since a header of
// a whole vector precedes the elements.
template <typename Lane, typename MaskAt>
[[gnu::always_inline]] inline int32_t find_first(int32_t count, MaskAt mask_at) {
  constexpr int32_t kWidth = sizeof(Lane);
  int64_t last = int64_t{count} - kVectorSize / kWidth;
  int64_t i = 0;
  for (; i < last; i += kVectorSize / kWidth) {
    if (uint32_t mask = mask_at(i)) return i + std::countr_zero(mask) / kWidth;
  }
  uint32_t unseen = (mask_at(last) | (kFullMask + 1)) >> (i - last) * kWidth;
  return i + __builtin_ctz(unseen) / kWidth;
}

// The first index at which two runs of array elements differ, or else `count`.
template <typename Left, typename Right>
int32_t mismatch(const Left* left, const Right* right, int32_t count) {
  using Lane = std::conditional_t<sizeof(Left) == 1, Right, Left>;
  return find_first<Lane>(count, [=](int64_t i) {
    return equal_mask<Lane>(load_lanes<Lane>(left + i), load_lanes<Lane>(right + i)) ^ kFullMask;
  });
}

// From this many bytes on, libc's wider vectors repay the call.
inline constexpr int32_t kLongRun = 128;

// Compares so many vectors at each end of two runs.
template <size_t kCount>
bool are_ends_equal(const uint8_t* left, const uint8_t* right, size_t size) {
  Vector difference{};
  for (size_t i = 0; i < kCount * kVectorSize; i += kVectorSize) {
    size_t mirrored = size - kVectorSize - i;
    difference |= load_vector(left + i) ^ load_vector(right + i);
    difference |= load_vector(left + mirrored) ^ load_vector(right + mirrored);
  }
  return equal_mask<uint8_t>(difference, Vector{}) == kFullMask;
}

// No branch depends on the contents, so runs of a usual size are never mispredicted.
inline bool are_equal(const uint8_t* left, const uint8_t* right, size_t size) {
  if (size >= kLongRun) return std::memcmp(left, right, size) == 0;
  auto count = static_cast<int32_t>(size);
  if (count > 4 * kVectorSize) return are_ends_equal<4>(left, right, size);
  if (count > 2 * kVectorSize) return are_ends_equal<2>(left, right, size);
  if (count > kVectorSize) return are_ends_equal<1>(left, right, size);
  return mismatch(left, right, count) == count;
}

}  // namespace bromo::routines
