#include "base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace bromo {

Digest digest_of(std::span<const uint8_t> bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Digest digest_of(std::string_view text) {
  return digest_of({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

uint64_t hash_of(std::span<const uint8_t> bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace bromo
