// Lets a search of a long class path pass over the jars that cannot have a name. For the entries
// at the front of the path, it maps the hash of each file's name to the first jar that has it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "loading/sources/open_jar.h"

namespace bromo {

class PathIndex {
 public:
  // How many entries of the path it covers.
  int32_t size() const { return size_; }
  // Each covers one more.
  void add_jar(std::span<const JarChain> files);
  void add_unlisted() { unlisted_.push_back(size_++); }

  // The position of the first listed jar with a file of that hash, or else `size()`.
  int32_t first_with(int32_t hash) const;
  // The entries that every search must try, such as folders, in their order.
  std::span<const int32_t> unlisted() const { return unlisted_; }

 private:
  static constexpr int32_t kFree = -1;

  struct Slot {
    int32_t hash = 0;
    int32_t position = kFree;
  };

  size_t slot_for(int32_t hash) const;
  void make_room(size_t added);

  // Open addressing: a power of two, at most three quarters full.
  std::vector<Slot> slots_ = {Slot{}};
  size_t used_ = 0;
  std::vector<int32_t> unlisted_;
  int32_t size_ = 0;
};

}  // namespace bromo
