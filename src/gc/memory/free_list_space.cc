#include "gc/memory/free_list_space.h"

#include <algorithm>
#include <bit>

#include "gc/memory/heap_memory.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {
namespace {

// A smaller hole waits for its neighbours to die.
constexpr size_t kSmallestHole = 64;
// A hole of this size holds enough objects to be worth the lock and the cache miss.
constexpr size_t kRoomyHole = 1 * kKB;
constexpr size_t kSweepStep = 1 * kMB;

// Classes are 64 bytes apart up to a roomy hole, and double from there.
size_t size_class(size_t size) {
  if (size < kRoomyHole) return size / kSmallestHole;
  return kRoomyHole / kSmallestHole + std::bit_width(size / kRoomyHole) - 1;
}

}  // namespace

Chunk FreeListSpace::allocate(size_t size, size_t preferred) {
  std::scoped_lock lock(mutex_);
  Range hole = take_hole(size);
  while (hole.is_empty() && sweep_step()) hole = take_hole(size);
  Chunk chunk;
  if (hole.is_empty()) {
    chunk = BumpSpace::allocate(size, preferred);
  } else {
    chunk = {{hole.start, std::min(hole.end, hole.start + preferred)}};
    add_hole({chunk.end, hole.end});
  }
  used_ += chunk.size();
  return chunk;
}

void FreeListSpace::give_back(Range rest) {
  if (rest.size() < kSmallestHole) return;
  std::scoped_lock lock(mutex_);
  used_ -= rest.size();
  if (rest.end == occupied().end) return BumpSpace::give_back(rest);
  add_hole(rest);
}

void FreeListSpace::reset(size_t used) {
  BumpSpace::reset(used);
  clear_holes();
  used_ = used;
}

void FreeListSpace::add_hole(Range hole) {
  if (hole.size() < kSmallestHole) return;
  holes_[size_class(hole.size())].push_back(
      {compress(pointer_at<Object>(hole.start)), compress(pointer_at<Object>(hole.end))});
  bytes_in_holes_ += hole.size();
}

// The smallest roomy hole that fits, or failing that the largest of the others.
Range FreeListSpace::take_hole(size_t size) {
  auto range_of = [](Hole hole) {
    return Range{address_of(decompress(hole.start)), address_of(decompress(hole.end))};
  };
  auto take_last = [&](size_t index) {
    std::vector<Hole>& holes = holes_[index];
    if (holes.empty() || range_of(holes.back()).size() < size) return Range();
    Range hole = range_of(holes.back());
    holes.pop_back();
    bytes_in_holes_ -= hole.size();
    return hole;
  };
  size_t first = size_class(std::max(size, kRoomyHole));
  for (size_t index = first; index < kSizeClassCount; index++) {
    if (Range hole = take_last(index); !hole.is_empty()) return hole;
  }
  for (size_t index = first; index-- > size_class(size);) {
    if (Range hole = take_last(index); !hole.is_empty()) return hole;
  }
  return {};
}

void FreeListSpace::clear_holes() {
  for (std::vector<Hole>& holes : holes_) holes.clear();
  bytes_in_holes_ = 0;
}

// The old holes are unmarked too, so the sweep finds them again, joined with their neighbours.
void FreeListSpace::begin_sweep() {
  clear_holes();
  unswept_ = occupied();
}

void FreeListSpace::abandon_sweep() { unswept_ = {}; }

bool FreeListSpace::sweep_some() {
  std::scoped_lock lock(mutex_);
  return sweep_step();
}

bool FreeListSpace::sweep_step() {
  if (unswept_.is_empty()) return false;
  Address step_end = std::min(unswept_.start + kSweepStep, unswept_.end);
  Range step{unswept_.start, mark_map.find_set({step_end, unswept_.end})};
  mark_map.for_each_gap(step, [&](Range gap) {
    slot_map.clear(gap, Sharing::kShared);
    if (gap.end == occupied().end) return lower_top(gap.start);
    poison(gap);
    add_hole(gap);
  });
  unswept_.start = step.end;
  if (unswept_.is_empty()) used_ = occupied().size() - bytes_in_holes_;
  return true;
}

}  // namespace bromo::gc
