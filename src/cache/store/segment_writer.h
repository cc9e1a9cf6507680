#pragma once

#include <cstdio>
#include <span>
#include <string>
#include <unordered_map>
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

  bool is_ok() const { return file_ != nullptr && std::ferror(file_) == 0; }
  size_t size() const { return size_; }
  bool contains(Digest key) const { return positions_.contains(key); }
  // The last record with a key wins.
  void add(Digest key, std::span<const uint8_t> bytes);
  // Finishes the draft and renames it.
  bool publish(const std::string& path);

 private:
  void write(const void* data, size_t size);

  Digest store_id_;
  std::string draft_path_;
  std::vector<char> buffer_;
  std::FILE* file_ = nullptr;
  size_t size_ = 0;
  std::unordered_map<Digest, uint32_t, DigestHash> positions_;
};

}  // namespace bromo::cache
