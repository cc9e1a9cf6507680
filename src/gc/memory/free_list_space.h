// CMS's old generation: a bump space whose holes are found by sweeping and kept in lists by size.
// The lists are outside the heap and the sweep reads only the mark map, so neither touches an
// object. All allocation comes from what has been swept, so a new object needs no mark.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <vector>

#include "gc/memory/bump_space.h"
#include "model/object.h"

namespace bromo::gc {

class FreeListSpace final : public BumpSpace {
 public:
  // Sweeps on demand before it takes fresh memory.
  Chunk allocate(size_t size, size_t preferred) override;
  void give_back(Range rest) override;
  size_t used() const override { return used_; }
  void reset(size_t used) override;

  // In the pause that completes the marks. They must stay until `sweep_some` returns false.
  void begin_sweep();
  bool sweep_some();
  // Leaves the unswept part as it is, which only a compaction or another sweep then recovers.
  void abandon_sweep();

 private:
  static constexpr size_t kSizeClassCount = 48;

  struct Hole {
    CompressedRef start, end;
  };

  void add_hole(Range hole);
  Range take_hole(size_t size);
  void clear_holes();
  bool sweep_step();

  std::mutex mutex_;  // Guards all below. Never held at a safepoint.
  std::array<std::vector<Hole>, kSizeClassCount> holes_;
  size_t bytes_in_holes_ = 0;
  std::atomic<size_t> used_ = 0;
  Range unswept_;
};

}  // namespace bromo::gc
