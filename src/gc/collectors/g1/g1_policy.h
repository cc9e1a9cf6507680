// G1's decisions: how large eden is, when to mark, and which old regions a pause has time for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gc/collectors/policy.h"
#include "gc/memory/regions.h"

namespace bromo::gc {

size_t choose_region_size(const Options& options, size_t max_heap_size);

// What an evacuation did.
struct PauseSample {
  Interval time;
  size_t young_bytes, young_survived_bytes;
  size_t copied_bytes, card_count;
  bool is_mixed;
};

class G1Policy {
 public:
  G1Policy(const HeapSizes& sizes, const Regions& regions);

  enum class Cycle : uint8_t { kNone, kDue, kActive };

  // In regions.
  size_t eden_budget(Cycle cycle) const;
  // The free regions that evacuating the young generation is likely to need.
  size_t evacuation_reserve() const;
  size_t expected_work() const { return last_work_; }
  size_t young_size() const { return young_sizer_.size(); }

  void record_pause(const PauseSample& sample, size_t old_used);

  size_t marking_threshold() const { return marking_threshold_; }
  // A cycle that the program is about to outrun takes every processor.
  uint32_t marking_worker_count() const;
  void record_live(Interval collection, size_t live, bool was_forced_by_growth);

  // Of the regions whose live bytes were just counted, keeps those that are worth evacuating.
  void choose_candidates(std::vector<Region*> regions);
  bool has_candidates() const { return !candidates_.empty(); }
  // Once their remembered sets are complete.
  void begin_mixed_collections();
  bool has_mixed_collections() const { return is_mixed_; }
  // The best candidates that the next pause has time and room for.
  std::vector<Region*> take_mixed_regions();
  void drop_candidates();

 private:
  size_t garbage_in_candidates() const;
  bool is_garbage_worth_collecting() const;
  void set_marking_threshold(size_t live);

  const HeapSizes sizes_;
  const Goals goals_;
  const Regions& regions_;
  YoungSizer young_sizer_;
  OldSizer old_sizer_;
  size_t marking_threshold_ = 0;

  // The pause model: time is proportional to work, which is bytes copied plus bytes of cards.
  MovingAverage nanos_per_work_, young_pause_nanos_, survival_rate_;
  size_t last_work_ = 0;

  std::vector<Region*> candidates_;  // The best one last.
  size_t least_per_pause_ = 0;
  bool is_mixed_ = false;
};

}  // namespace bromo::gc
