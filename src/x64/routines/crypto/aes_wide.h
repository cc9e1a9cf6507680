// The bulk of a long AES message, by VAES, which works on four blocks in each 512-bit register.
#pragma once

#include <cstddef>
#include <cstdint>

#include "x64/routines/vectors.h"

namespace bromo::routines::aes {

inline constexpr int32_t kBlockSize = 16;
inline constexpr int kMaxRounds = 14;

enum Direction { kEncrypt, kDecrypt };

// In the order of their use.
struct RoundKeys {
  int rounds;
  Vector keys[kMaxRounds + 1];
};

// What is left of a mode's input and output.
struct Stream {
  Vector peek(size_t block) const { return load_vector(in + block * kBlockSize); }
  size_t blocks_left() const { return static_cast<size_t>(end - in) / kBlockSize; }
  void skip(size_t blocks) {
    in += blocks * kBlockSize;
    out += blocks * kBlockSize;
  }
  void put(Vector block) {
    store_vector(out, block);
    skip(1);
  }

  const uint8_t* in;
  const uint8_t* end;
  uint8_t* out;
};

// A number of 128 bits, which is encrypted in big-endian form.
struct Counter {
  uint64_t high, low;
};

// Each does as much of the stream as suits it: nothing, on a processor without VAES.
void crypt_separately_widely(Direction direction, const RoundKeys& keys, Stream& stream);
void decrypt_chained_widely(const RoundKeys& keys, Stream& stream, Vector& previous);
void crypt_counted_widely(const RoundKeys& keys, Stream& stream, Counter& counter);

}  // namespace bromo::routines::aes
