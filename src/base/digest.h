// 128-bit hashes of content (XXH3). They guard against accidents, not against an adversary.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace bromo {

struct Digest {
  auto operator<=>(const Digest&) const = default;

  uint64_t low = 0, high = 0;
};

struct DigestHash {
  size_t operator()(Digest digest) const { return digest.low; }
};

Digest digest_of(std::span<const uint8_t> bytes);
Digest digest_of(std::string_view text);
uint64_t hash_of(std::span<const uint8_t> bytes, uint64_t seed = 0);

// Of a few numbers, enumerators and digests.
template <typename... Values>
  requires(std::has_unique_object_representations_v<Values> && ...)
Digest combine(const Values&... values) {
  std::array<uint8_t, (sizeof(Values) + ...)> bytes;
  uint8_t* next = bytes.data();
  ((std::memcpy(next, &values, sizeof(Values)), next += sizeof(Values)), ...);
  return digest_of(bytes);
}

}  // namespace bromo
