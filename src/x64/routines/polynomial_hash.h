// The hash of strings and arrays: each element makes it `31 * hash + element`.
#pragma once

#include <sys/platform/x86.h>

#include <array>
#include <cstdint>

namespace bromo::routines {

// Four elements at a step, so that only one multiplication waits for the one before.
template <typename T>
int32_t hash_by_fours(uint32_t hash, const T* at, int32_t count) {
  const T* end = at + count;
  for (int32_t left = count / 4; left > 0; left--, at += 4) {
    hash = hash * (31 * 31 * 31 * 31) + (at[0] * 31U + at[1]) * (31 * 31) + (at[2] * 31U + at[3]);
  }
  for (; at != end; at++) hash = hash * 31 + *at;
  return static_cast<int32_t>(hash);
}

inline constexpr int kHashLanes = 32;

// From 31^32 down to 31^0.
inline constexpr auto kHashWeights = [] {
  std::array<uint32_t, kHashLanes + 1> weights{};
  weights.back() = 1;
  for (int i = kHashLanes; i > 0; i--) weights[i - 1] = weights[i] * 31;
  return weights;
}();

// Each lane hashes every 32nd element.
template <typename T>
[[gnu::target("avx2")]] int32_t hash_by_lanes(uint32_t hash, const T* at, int32_t count) {
  std::array<uint32_t, kHashLanes> lanes{};
  for (; count >= kHashLanes; count -= kHashLanes, at += kHashLanes) {
    hash *= kHashWeights[0];
    for (int i = 0; i < kHashLanes; i++) lanes[i] = lanes[i] * kHashWeights[0] + at[i];
  }
  for (int i = 0; i < kHashLanes; i++) hash += lanes[i] * kHashWeights[i + 1];
  return hash_by_fours(hash, at, count);
}

template <typename T>
[[gnu::noinline]] int32_t hash_long_run(uint32_t hash, const T* at, int32_t count) {
  return (CPU_FEATURE_ACTIVE(AVX2) ? hash_by_lanes<T> : hash_by_fours<T>)(hash, at, count);
}

template <typename T>
int32_t polynomial_hash(uint32_t hash, const T* at, int32_t count) {
  return count >= 2 * kHashLanes ? hash_long_run(hash, at, count) : hash_by_fours(hash, at, count);
}

}  // namespace bromo::routines
