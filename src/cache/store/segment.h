// One file of the cache, as its readers see it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "cache/store/segment_format.h"

namespace bromo::cache {

// Reads a segment, and trusts none of its bytes.
class Segment {
 public:
  // Nothing if it is cut short, or was made for another store. `file` is aligned to 16.
  static std::optional<Segment> read(std::span<const uint8_t> file, Digest store_id);

  const uint8_t* start() const { return records_.data(); }
  size_t size() const { return file_size_; }
  // Nothing if there is no such record, or it is damaged.
  std::optional<std::span<const uint8_t>> find(Digest key) const;
  // The same, by reading `file` rather than touching the mapping.
  std::optional<std::vector<uint8_t>> copy(Digest key, int file) const;
  bool may_contain(Digest key) const { return find_slot(key) != nullptr; }
  // Starts to load what a search for the key will read.
  void prefetch(Digest key) const { __builtin_prefetch(&index_[key.low & (index_.size() - 1)]); }
  // The intact records, in the order in which they were written.
  void for_each(FunctionRef<void(const RecordHeader&, std::span<const uint8_t> bytes)> visit) const;

 private:
  Segment() = default;
  const IndexSlot* find_slot(Digest key) const;
  const RecordHeader* header_at(uint32_t position) const;

  std::span<const uint8_t> records_;
  std::span<const IndexSlot> index_;
  size_t file_size_ = 0;
};

}  // namespace bromo::cache
