// The hash of strings and arrays: each element makes it `31 * hash + element`.
#pragma once

#include <cstdint>

namespace bromo::routines {

// Four elements at a step, so that only one multiplication waits for the one before.
template <typename T>
int32_t polynomial_hash(uint32_t hash, const T* at, int32_t count) {
  const T* end = at + count;
  for (int32_t left = count / 4; left > 0; left--, at += 4) {
    hash = hash * (31 * 31 * 31 * 31) + (at[0] * 31U + at[1]) * (31 * 31) + (at[2] * 31U + at[3]);
  }
  for (; at != end; at++) hash = hash * 31 + *at;
  return static_cast<int32_t>(hash);
}

}  // namespace bromo::routines
