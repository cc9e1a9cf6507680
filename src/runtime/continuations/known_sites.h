// What a carrier remembers of the places in compiled code at which it has frozen frames, so that it
// need not decode their records again.
#pragma once

#include <array>
#include <cstdint>

#include "model/object.h"
#include "threads/safepoint.h"

namespace bromo {

// Only a frame with at most one group of slots, in valid code that has a keeper, gets one.
struct KnownSite {
  uint64_t key = 0;
  uint64_t mask = 0;
  CompressedRef keeper{};
  uint16_t word_count = 0;  // Of the frozen frame.
  uint16_t reference_count = 0;
};

// Good until the next safepoint. Objects move and code becomes invalid only in pauses, so a pause
// makes every site unknown.
class KnownSites {
 public:
  using Table = std::array<KnownSite, 1024>;
  explicit KnownSites(Table& table) : table_(table) {}

  // Null if it is not known.
  const KnownSite* find(uint32_t return_address) const {
    const KnownSite& site = place_of(return_address);
    return site.key == key_of(return_address) ? &site : nullptr;
  }
  // One that is.
  const KnownSite& at(uint32_t return_address) const { return place_of(return_address); }
  void add(uint32_t return_address, KnownSite site) const {
    site.key = key_of(return_address);
    place_of(return_address) = site;
  }

 private:
  uint64_t key_of(uint32_t return_address) const { return key_of_pause_ | return_address; }
  KnownSite& place_of(uint32_t return_address) const {
    return table_[return_address % table_.size()];
  }

  Table& table_;
  uint64_t key_of_pause_ = uint64_t{pause_count()} << 32;
};

}  // namespace bromo
