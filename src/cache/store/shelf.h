// One folder of segments: a program's cache, or the boot image.
#pragma once

#include <atomic>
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

  // Maps the segments that are there now, for as long as it lasts.
  Shelf(std::string folder, Digest store_id, Trust trust);
  ~Shelf();
  Shelf(const Shelf&) = delete;
  Shelf& operator=(const Shelf&) = delete;

  const std::string& folder() const { return folder_; }
  bool is_refused() const { return is_refused_; }
  std::optional<std::span<const uint8_t>> find(Digest key) const;
  std::optional<std::vector<uint8_t>> copy(Digest key) const;
  bool may_contain(Digest key) const;
  void prefetch(Digest key) const;

  // A name that sorts after all that exist.
  std::string new_segment_path() const;

  // Removes the oldest segments beyond `max_size` bytes, and merges the newer ones if there are
  // many: each costs every later run time. A merge that can wait gives up once `is_hurried` is set.
  // This process keeps what it has mapped.
  void tidy(size_t max_size, const std::atomic<bool>& is_hurried) const;
  void merge_all() const;

 private:
  struct Entry {
    std::string path;
    Segment segment;
    int file;
  };

  std::span<const Entry> remove_beyond(size_t max_size) const;
  static std::span<const Entry> worth_merging(std::span<const Entry> entries);
  void merge(std::span<const Entry> entries, FunctionRef<bool()> should_give_up) const;
  void map_segment(const std::string& path, Trust trust);

  std::string folder_;
  Digest store_id_;
  bool is_refused_ = false;
  std::vector<Entry> segments_;  // Newest first.
};

// Without "." and "..". Empty if the folder cannot be read.
std::vector<std::string> list_folder(const std::string& folder);

}  // namespace bromo::cache
