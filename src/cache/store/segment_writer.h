// One file of the cache, until it is published.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "cache/store/segment_format.h"

namespace bromo::cache {

// Writes a segment as a draft that only its owner can read, and that no reader looks at. Any
// failure, such as a full disk, just means that nothing is published.
class SegmentWriter {
 public:
  SegmentWriter(const std::string& folder, Digest store_id);
  ~SegmentWriter();  // Drops the draft, if it is still there.
  SegmentWriter(const SegmentWriter&) = delete;
  SegmentWriter& operator=(const SegmentWriter&) = delete;

  bool is_ok() const { return is_ok_; }
  size_t size() const { return written_ + batches_[0].bytes.size() + batches_[1].bytes.size(); }
  // The last record with a key wins. Records with one key have one use.
  void add(Digest key, std::span<const uint8_t> bytes, Use use);
  // Finishes the draft and renames it.
  bool publish(const std::string& path);

 private:
  // Records that are not written yet, with their slots' positions counted from the batch's start.
  struct Batch {
    std::string bytes;
    std::vector<std::pair<Digest, IndexSlot>> slots;
  };

  void write(Batch& batch);

  Digest store_id_;
  std::string draft_path_;
  int file_;
  bool is_ok_;
  size_t written_ = 0;
  std::array<Batch, 2> batches_;  // By Use.
  std::vector<std::pair<Digest, IndexSlot>> slots_;
};

}  // namespace bromo::cache
