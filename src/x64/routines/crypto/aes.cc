// AES (FIPS 197) by the CPU's own instructions: single blocks, ECB, CBC, and the counter mode that
// GCM builds on. The modes serve other ciphers too, and decline for those.
#include <sys/platform/x86.h>
#include <tmmintrin.h>
#include <wmmintrin.h>

#include <utility>

#include "x64/routines/arguments.h"
#include "x64/routines/crypto/aes_wide.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

#pragma clang attribute push(__attribute__((target("aes,ssse3"))), apply_to = function)

namespace bromo::routines {
namespace {

using namespace aes;

constexpr size_t kBatch = 8;  // Blocks in flight at once, where they are independent.

constinit InstanceField round_keys_field("K");
constinit InstanceField cipher_field("embeddedCipher");
constinit InstanceField chained_block_field("r");
constinit InstanceField counter_field("counter");
constinit InstanceField key_stream_field("encryptedCounter");
constinit InstanceField used_field("used");

// The round keys of an AESCrypt, which holds them as big-endian ints.
template <Direction kDirection>
struct Cipher : RoundKeys {
  explicit Cipher(Object* aes) {
    Ints words{static_cast<Array*>(round_keys_field.object_in(aes))};
    rounds = words.length() / 4 - 1;
    const Vector big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    for (int i = 0; i <= rounds; i++) {
      // A schedule for decryption has its last key first.
      int stored = kDirection == kEncrypt ? i : i == rounds ? 0 : i + 1;
      keys[i] = _mm_shuffle_epi8(load_vector(words.at(4 * stored)), big_endian);
    }
  }

  template <size_t kCount>
  [[gnu::always_inline]] void apply(Vector (&blocks)[kCount]) const {
    for (Vector& block : blocks) block ^= keys[0];
    for (int i = 1; i < rounds; i++) {
      for (Vector& block : blocks) {
        block = kDirection == kEncrypt ? _mm_aesenc_si128(block, keys[i])
                                       : _mm_aesdec_si128(block, keys[i]);
      }
    }
    for (Vector& block : blocks) {
      block = kDirection == kEncrypt ? _mm_aesenclast_si128(block, keys[rounds])
                                     : _mm_aesdeclast_si128(block, keys[rounds]);
    }
  }

  Vector operator()(Vector block) const {
    Vector blocks[] = {block};
    apply(blocks);
    return blocks[0];
  }
};

bool has_key(Object* aes) { return round_keys_field.object_in(aes) != nullptr; }

// The AESCrypt that a mode uses, or null.
Object* aes_of(Object* mode) {
  Object* cipher = cipher_field.object_in(mode);
  bool is_aes = cipher->cls()->name == "com/sun/crypto/provider/AESCrypt";
  return is_aes && has_key(cipher) ? cipher : nullptr;
}

template <Direction kDirection>
Outcome crypt_block(Object* aes, Bytes from, int32_t from_index, Bytes to, int32_t to_index) {
  if (!has_key(aes) || !from.holds(from_index, kBlockSize) || !to.holds(to_index, kBlockSize)) {
    return kDeclined;
  }
  store_vector(to.at(to_index), Cipher<kDirection>(aes)(load_vector(from.at(from_index))));
  return {};
}

template <size_t kCount, Direction kDirection>
void crypt_separately(const Cipher<kDirection>& cipher, Stream& stream) {
  while (stream.blocks_left() >= kCount) {
    Vector blocks[kCount];
    for (size_t i = 0; i < kCount; i++) blocks[i] = stream.peek(i);
    cipher.apply(blocks);
    for (Vector block : blocks) stream.put(block);
  }
}

template <Direction kDirection>
void crypt_separately(Object* /*mode*/, Object* aes, Stream stream) {
  Cipher<kDirection> cipher(aes);
  crypt_separately_widely(kDirection, cipher, stream);
  crypt_separately<kBatch>(cipher, stream);
  crypt_separately<1>(cipher, stream);
}

void encrypt_chained(Object* mode, Object* aes, Stream stream) {
  Cipher<kEncrypt> cipher(aes);
  auto* chained = chained_block_field.elements_in<uint8_t>(mode);
  Vector previous = load_vector(chained);
  while (stream.blocks_left() >= 1) {
    previous = cipher(stream.peek(0) ^ previous);
    stream.put(previous);
  }
  store_vector(chained, previous);
}

template <size_t kCount>
void decrypt_chained(const Cipher<kDecrypt>& cipher, Stream& stream, Vector& previous) {
  while (stream.blocks_left() >= kCount) {
    Vector blocks[kCount];
    for (size_t i = 0; i < kCount; i++) blocks[i] = stream.peek(i);
    cipher.apply(blocks);
    for (Vector block : blocks) stream.put(block ^ std::exchange(previous, stream.peek(0)));
  }
}

void decrypt_chained(Object* mode, Object* aes, Stream stream) {
  Cipher<kDecrypt> cipher(aes);
  auto* chained = chained_block_field.elements_in<uint8_t>(mode);
  Vector previous = load_vector(chained);
  decrypt_chained_widely(cipher, stream, previous);
  decrypt_chained<kBatch>(cipher, stream, previous);
  decrypt_chained<1>(cipher, stream, previous);
  store_vector(chained, previous);
}

Counter read_counter(const uint8_t* bytes) {
  return {__builtin_bswap64(load_unaligned<uint64_t>(bytes)),
          __builtin_bswap64(load_unaligned<uint64_t>(bytes + 8))};
}

Vector block_of(Counter counter) {
  return _mm_set_epi64x(__builtin_bswap64(counter.low), __builtin_bswap64(counter.high));
}

Vector take_block(Counter& counter) {
  Vector taken = block_of(counter);
  if (++counter.low == 0) counter.high++;
  return taken;
}

template <size_t kCount>
void crypt_counted(const Cipher<kEncrypt>& cipher, Stream& stream, Counter& counter) {
  while (stream.blocks_left() >= kCount) {
    Vector blocks[kCount];
    for (Vector& block : blocks) block = take_block(counter);
    cipher.apply(blocks);
    for (Vector block : blocks) stream.put(block ^ stream.peek(0));
  }
}

// The mode keeps the unused part of the latest block of key stream from one call to the next.
void crypt_counted(Object* mode, Object* aes, Stream stream) {
  auto* counter_bytes = counter_field.elements_in<uint8_t>(mode);
  auto* key_stream = key_stream_field.elements_in<uint8_t>(mode);
  int32_t used = used_field.int_in(mode);
  auto use_key_stream = [&] {
    while (used < kBlockSize && stream.in != stream.end) {
      *stream.out++ = *stream.in++ ^ key_stream[used++];
    }
  };
  use_key_stream();
  Cipher<kEncrypt> cipher(aes);
  Counter counter = read_counter(counter_bytes);
  crypt_counted_widely(cipher, stream, counter);
  crypt_counted<kBatch>(cipher, stream, counter);
  crypt_counted<1>(cipher, stream, counter);
  if (stream.in != stream.end) {
    store_vector(key_stream, cipher(take_block(counter)));
    used = 0;
    use_key_stream();
  }
  store_vector(counter_bytes, block_of(counter));
  used_field.int_in(mode) = used;
}

template <void (*kMode)(Object* mode, Object* aes, Stream stream)>
Outcome run_mode(Object* mode, Bytes from, int32_t from_index, int32_t count, Bytes to,
                 int32_t to_index) {
  Object* aes = aes_of(mode);
  if (aes == nullptr || !from.holds(from_index, count) || !to.holds(to_index, count)) {
    return kDeclined;
  }
  kMode(mode, aes, {from.at(from_index), from.at(from_index + count), to.at(to_index)});
  return count;
}

}  // namespace
}  // namespace bromo::routines

#pragma clang attribute pop

namespace bromo::routines {

LibraryRoutine for_aes(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(AES)) return {};
  return choose(method, {
                            {"implEncryptBlock", "([BI[BI)V", crypt_block<kEncrypt>},
                            {"implDecryptBlock", "([BI[BI)V", crypt_block<kDecrypt>},
                            {"implEncrypt", "([BII[BI)I", run_mode<encrypt_chained>},
                            {"implDecrypt", "([BII[BI)I", run_mode<decrypt_chained>},
                            {"implECBEncrypt", "([BII[BI)I", run_mode<crypt_separately<kEncrypt>>},
                            {"implECBDecrypt", "([BII[BI)I", run_mode<crypt_separately<kDecrypt>>},
                            {"implCrypt", "([BII[BI)I", run_mode<crypt_counted>},
                        });
}

}  // namespace bromo::routines
