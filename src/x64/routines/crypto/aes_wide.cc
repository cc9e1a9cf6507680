#include "x64/routines/crypto/aes_wide.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

namespace bromo::routines::aes {
namespace {

constexpr size_t kLanes = 4;
constexpr size_t kRegisters = 4;
constexpr size_t kBatch = kLanes * kRegisters;

bool suits(const Stream& stream) {
  return stream.blocks_left() >= kBatch && CPU_FEATURE_ACTIVE(VAES) &&
         CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW);
}

#pragma clang attribute push(__attribute__((target("vaes,avx512f,avx512bw"))), apply_to = function)

using Wide = __m512i;

// Blocks that are in flight at once.
struct Batch {
  static Batch next_of(const Stream& stream) {
    Batch batch;
    for (size_t i = 0; i < kRegisters; i++) {
      batch.parts[i] = _mm512_loadu_si512(stream.in + i * sizeof(Wide));
    }
    return batch;
  }

  template <Direction kDirection>
  [[gnu::always_inline]] void crypt(const RoundKeys& schedule) {
    for (Wide& part : parts) part ^= _mm512_broadcast_i32x4(schedule.keys[0]);
    for (int i = 1; i < schedule.rounds; i++) {
      Wide key = _mm512_broadcast_i32x4(schedule.keys[i]);
      for (Wide& part : parts) {
        part = kDirection == kEncrypt ? _mm512_aesenc_epi128(part, key)
                                      : _mm512_aesdec_epi128(part, key);
      }
    }
    Wide key = _mm512_broadcast_i32x4(schedule.keys[schedule.rounds]);
    for (Wide& part : parts) {
      part = kDirection == kEncrypt ? _mm512_aesenclast_epi128(part, key)
                                    : _mm512_aesdeclast_epi128(part, key);
    }
  }

  void mix_in(const Batch& other) {
    for (size_t i = 0; i < kRegisters; i++) parts[i] ^= other.parts[i];
  }

  void put(Stream& stream) const {
    for (size_t i = 0; i < kRegisters; i++) {
      _mm512_storeu_si512(stream.out + i * sizeof(Wide), parts[i]);
    }
    stream.skip(kBatch);
  }

  Wide parts[kRegisters];
};

template <Direction kDirection>
void crypt_separately(const RoundKeys& keys, Stream& stream) {
  while (stream.blocks_left() >= kBatch) {
    Batch batch = Batch::next_of(stream);
    batch.crypt<kDirection>(keys);
    batch.put(stream);
  }
}

void decrypt_chained(const RoundKeys& keys, Stream& stream, Vector& previous) {
  Wide earlier = _mm512_broadcast_i32x4(previous);
  while (stream.blocks_left() >= kBatch) {
    Batch batch = Batch::next_of(stream);
    Batch predecessors;
    for (size_t i = 0; i < kRegisters; i++) {
      predecessors.parts[i] = _mm512_alignr_epi64(batch.parts[i], earlier, 2 * (kLanes - 1));
      earlier = batch.parts[i];
    }
    batch.crypt<kDecrypt>(keys);
    batch.mix_in(predecessors);
    batch.put(stream);
  }
  previous = _mm512_extracti32x4_epi32(earlier, kLanes - 1);
}

// The counter's low half does not wrap.
void crypt_counted(const RoundKeys& keys, Stream& stream, Counter& counter) {
  const Wide big_endian =
      _mm512_broadcast_i32x4(_mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  Wide counters =
      _mm512_add_epi64(_mm512_broadcast_i32x4(_mm_set_epi64x(counter.high, counter.low)),
                       _mm512_setr_epi64(0, 0, 1, 0, 2, 0, 3, 0));
  for (; stream.blocks_left() >= kBatch; counter.low += kBatch) {
    Batch batch;
    for (Wide& part : batch.parts) {
      part = _mm512_shuffle_epi8(counters, big_endian);
      counters = _mm512_add_epi64(counters, _mm512_broadcast_i32x4(_mm_set_epi64x(0, kLanes)));
    }
    batch.crypt<kEncrypt>(keys);
    batch.mix_in(Batch::next_of(stream));
    batch.put(stream);
  }
}

#pragma clang attribute pop

}  // namespace

void crypt_separately_widely(Direction direction, const RoundKeys& keys, Stream& stream) {
  if (!suits(stream)) return;
  (direction == kEncrypt ? crypt_separately<kEncrypt> : crypt_separately<kDecrypt>)(keys, stream);
}

void decrypt_chained_widely(const RoundKeys& keys, Stream& stream, Vector& previous) {
  if (suits(stream)) decrypt_chained(keys, stream, previous);
}

void crypt_counted_widely(const RoundKeys& keys, Stream& stream, Counter& counter) {
  bool may_wrap = counter.low > UINT64_MAX - stream.blocks_left();
  if (suits(stream) && !may_wrap) crypt_counted(keys, stream, counter);
}

}  // namespace bromo::routines::aes
