// The ChaCha20 stream cipher (RFC 8439). Each lane of a vector works on a block of its own.
#include <sys/platform/x86.h>

#include <array>

#include "x64/routines/arguments.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

constexpr int kWords = 16;
constexpr int kCounterWord = 12;
constexpr int kBlockSize = 4 * kWords;
constexpr int kBatch = 16;  // Blocks.

using State = std::array<uint32_t, kWords>;

constinit InstanceField state_field("startState");
constinit InstanceField counter_field("counter");
constinit InstanceField last_counter_field("finalCounterValue");
constinit InstanceField key_stream_field("keyStream");
constinit InstanceField used_field("keyStrOffset");

template <typename Lanes>
[[gnu::always_inline]] inline void quarter_round(Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
  auto step = [](Lanes& sum, const Lanes& addend, Lanes& mixed, int rotation) {
    sum += addend;
    mixed ^= sum;
    mixed = mixed << rotation | mixed >> (32 - rotation);
  };
  step(a, b, d, 16);
  step(c, d, b, 12);
  step(a, b, d, 8);
  step(c, d, b, 7);
}

template <int kBlocks>
[[gnu::always_inline]] inline void generate(const State& state, uint8_t* key_stream) {
  using Lanes [[gnu::vector_size(4 * kBlocks)]] = uint32_t;
  Lanes start[kWords], x[kWords];
  for (int i = 0; i < kWords; i++) start[i] = Lanes{} + state[i];
  for (int block = 0; block < kBlocks; block++) start[kCounterWord][block] += block;
  std::memcpy(x, start, sizeof x);
  for (int double_round = 0; double_round < 10; double_round++) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
      int slant = i / 4;  // Four columns, then four diagonals.
      quarter_round(x[i % 4], x[4 + (i + slant) % 4], x[8 + (i + 2 * slant) % 4],
                    x[12 + (i + 3 * slant) % 4]);
    }
  }
  uint32_t words[kWords][kBlocks];
  for (int i = 0; i < kWords; i++) x[i] += start[i];
  std::memcpy(words, x, sizeof x);
  for (int block = 0; block < kBlocks; block++) {
#pragma unroll
    for (int i = 0; i < kWords; i++) {
      store_unaligned(key_stream + block * kBlockSize + 4 * i, words[i][block]);
    }
  }
}

[[gnu::target("avx512f")]] void generate_widely(const State& state, uint8_t* key_stream) {
  generate<kBatch>(state, key_stream);
}

// Makes as many blocks as the processor's vectors suit, and returns their number.
int generate_several(const State& state, uint8_t* key_stream) {
  if (CPU_FEATURE_ACTIVE(AVX512F)) {
    generate_widely(state, key_stream);
    return kBatch;
  }
  generate<4>(state, key_stream);
  return 4;
}

// From JDK 21 on, the library asks for key stream and does the rest itself.
Outcome next_key_stream(Ints state, Bytes key_stream) {
  if (!state.holds(0, kWords) || !key_stream.holds(0, kBatch * kBlockSize)) return kDeclined;
  return generate_several(load_unaligned<State>(state.at(0)), key_stream.at(0)) * kBlockSize;
}

void mix(const uint8_t* in, const uint8_t* key_stream, uint8_t* out, int32_t count) {
  int32_t i = 0;
  for (; i + kVectorSize <= count; i += kVectorSize) {
    store_vector(out + i, load_vector(in + i) ^ load_vector(key_stream + i));
  }
  for (; i < count; i++) out[i] = in[i] ^ key_stream[i];
}

// JDK 17's cipher keeps the unused part of its latest block from one call to the next.
Outcome transform(Object* cipher, Bytes from, int32_t from_index, int32_t count, Bytes to,
                  int32_t to_index) {
  int64_t& counter = counter_field.long_in(cipher);
  if (!from.holds(from_index, count) || !to.holds(to_index, count) ||
      counter + count / kBlockSize > last_counter_field.long_in(cipher)) {
    return kDeclined;
  }
  auto* latest_block = key_stream_field.elements_in<uint8_t>(cipher);
  int32_t& used = used_field.int_in(cipher);
  int32_t done = std::clamp(kBlockSize - used, 0, count);
  mix(from.at(from_index), latest_block + used, to.at(to_index), done);
  used += done;

  auto state = load_unaligned<State>(state_field.elements_in<uint32_t>(cipher));
  while (done < count) {
    uint8_t key_stream[kBatch * kBlockSize];
    state[kCounterWord] = static_cast<uint32_t>(counter);
    int32_t size = std::min(count - done, generate_several(state, key_stream) * kBlockSize);
    mix(from.at(from_index + done), key_stream, to.at(to_index + done), size);
    int32_t last_block = (size - 1) / kBlockSize;
    std::memcpy(latest_block, key_stream + last_block * kBlockSize, kBlockSize);
    used = size - last_block * kBlockSize;
    counter += last_block + 1;
    done += size;
  }
  return {};
}

}  // namespace

LibraryRoutine for_chacha20(const Method& method) {
  LibraryRoutine by_blocks("implChaCha20Block", "([I[B)I", next_key_stream);
  if (method.holder->find_method(by_blocks.name, by_blocks.descriptor) != nullptr) {
    return choose(method, {by_blocks});
  }
  return choose(method, {{"chaCha20Transform", "([BII[BI)V", transform}});
}

}  // namespace bromo::routines
