// A segment is one file, written once:
//
//   (RecordHeader, bytes, padding)*   IndexSlot*   Footer
//
// The index is a hash table with linear probing. Only records are checksummed: damage to the rest
// can lead to a wrong place, but not to one whose key and checksum agree.
#pragma once

#include <cstdint>

#include "base/digest.h"

namespace bromo::cache {

inline constexpr size_t kRecordAlignment = 16;

// The kernel maps pages in runs, so records that are used in place are written apart from others.
enum class Use : uint32_t { kInPlace, kCopied };

struct alignas(kRecordAlignment) RecordHeader {
  Digest key;
  uint64_t checksum;
  uint32_t size;
  Use use;
};

struct IndexSlot {
  static uint32_t tag_of(Digest key) { return static_cast<uint32_t>(key.high) | 1; }

  uint32_t tag;       // Zero for a free slot.
  uint32_t position;  // Of the header, in units of kRecordAlignment.
  uint32_t size;      // As in the header.
};

struct Footer {
  Digest store_id;
  uint64_t slot_count;  // A power of two.
  uint64_t file_size;
};

inline uint64_t checksum_of(Digest key, std::span<const uint8_t> bytes) {
  return hash_of(bytes, key.low ^ key.high);
}

}  // namespace bromo::cache
