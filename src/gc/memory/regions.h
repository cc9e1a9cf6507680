// G1's heap: equal regions, each of which is free or belongs to one generation.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "gc/memory/allocator.h"
#include "gc/memory/card_table.h"

namespace bromo::gc {

enum class RegionKind : uint8_t {
  kFree,
  kEden,
  kSurvivor,
  kOld,
  kHumongous,  // Holds the start of one large object, and nothing else.
  kHumongousRest,
  kCount
};

struct Region {
  bool is_young() const { return kind == RegionKind::kEden || kind == RegionKind::kSurvivor; }
  bool is_old() const { return kind == RegionKind::kOld || kind == RegionKind::kHumongous; }
  // A humongous object counts wholly towards its first region.
  Range occupied() const { return {range.start, top}; }
  void remember(Card card) {
    if (range.contains(start_of(card))) return;
    if (remembered.empty() || remembered.back() != card) remembered.push_back(card);
  }

  Range range;
  Address top = 0;
  RegionKind kind = RegionKind::kFree;
  bool is_touched = false;  // Otherwise all zero.
  size_t live_bytes = 0;    // As the last marking found.
  // While its role is kCandidate: the cards of other old regions that refer into it, and perhaps
  // more. The dirty cards may refer into it too.
  std::vector<Card> remembered;
};

class Regions {
 public:
  bool reserve(size_t count, size_t region_size);

  size_t region_size() const { return size_t{1} << shift_; }
  size_t regions_for(size_t size) const { return align_up(size, region_size()) >> shift_; }
  std::span<Region> all() { return regions_; }
  std::span<const Region> all() const { return regions_; }
  Region& at(Address address) { return regions_[index_of(address)]; }
  const Region& at(Address address) const { return regions_[index_of(address)]; }
  size_t count(RegionKind kind) const { return counts_[to_number(kind)]; }

  // Thread-safe. Takes the lowest free regions that hold `size` bytes together, and returns them
  // whole. The first one's top is still its start.
  Chunk take(RegionKind kind, size_t size);

  // The rest is only for pauses. Each of these two includes the rest of a humongous object.
  void free(Region& region);
  void assign(Region& region, RegionKind kind, Address top);
  // Says that the lowest `count` free regions will be taken soon, and the first `skipped` of them
  // by the program, which faults them in itself.
  void expect(size_t skipped, size_t count);
  // Gives back the pages of all free regions but the first `kept`.
  void release_free(size_t kept);

 private:
  size_t index_of(Address address) const { return (address - regions_[0].range.start) >> shift_; }
  std::span<Region> span_of(Region& first);
  void set_kind(Region& region, RegionKind kind);

  std::vector<Region> regions_;
  int shift_ = 0;
  std::array<std::atomic<size_t>, to_number(RegionKind::kCount)> counts_{};
  std::mutex mutex_;
  size_t lowest_free_ = 0;  // No region below it is free.
};

// Fills one region of a kind after another.
class RegionAllocator final : public Allocator {
 public:
  RegionAllocator(Regions& regions, RegionKind kind) : regions_(regions), kind_(kind) {}

  Chunk allocate(size_t size, size_t preferred) override;
  Chunk allocate_beyond_budget(size_t size) { return allocate_within(SIZE_MAX, size, size); }
  void give_back(Range rest) override;

  size_t used() const { return used_; }
  size_t budget() const { return budget_; }

  // The rest is only for pauses. This leaves the current region, and allows `budget` new ones.
  void restart(size_t budget);
  // While the snapshot is being marked, what is allocated in the old generation counts as live.
  void set_marks_allocations(bool marks) { marks_allocations_ = marks; }

 private:
  Chunk allocate_within(size_t budget, size_t size, size_t preferred);

  Regions& regions_;
  const RegionKind kind_;
  std::mutex mutex_;
  Region* current_ = nullptr;
  Address untouched_ = 0;
  size_t budget_ = SIZE_MAX;
  size_t taken_ = 0;
  std::atomic<size_t> used_ = 0;
  bool marks_allocations_ = false;
};

}  // namespace bromo::gc
