// One folder of segments: a program's cache, or the boot image.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/store/segment.h"

namespace bromo::cache {

class Shelf {
 public:
  enum class Trust : uint8_t {
    kAsTheVmItself,
    kIfPrivate,  // Only if no one but this user and root can have written it: it holds code.
  };

  // Maps the segments that are there now.
  Shelf(std::string folder, Digest store_id, Trust trust);

  const std::string& folder() const { return folder_; }
  bool is_refused() const { return is_refused_; }
  std::optional<std::span<const uint8_t>> find(Digest key) const;
  std::optional<std::vector<uint8_t>> copy(Digest key) const;
  bool may_contain(Digest key) const;

  // A name that sorts after all that exist.
  std::string new_segment_path() const;

  // Each run that learns something adds a segment, and each segment costs every later run time.
  bool needs_merging() const;
  // Replaces the newer segments, or all of them, by one of at most `max_size` bytes. The files of
  // this process stay mapped.
  void merge(bool everything, size_t max_size) const;

 private:
  struct Entry {
    std::string path;
    Segment segment;
    int file;
  };

  void map_segment(const std::string& path, Trust trust);

  std::string folder_;
  Digest store_id_;
  bool is_refused_ = false;
  std::vector<Entry> segments_;  // Newest first.
};

// Without "." and "..". Empty if the folder cannot be read.
std::vector<std::string> list_folder(const std::string& folder);

}  // namespace bromo::cache
