// Serial, ParNew and Parallel: eden and two survivor spaces that are collected by copying, and an
// old generation that is collected, together with them, by marking and compaction. They differ
// in which of the two has several workers, and in that Parallel adapts its tenuring.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "gc/collectors/garbage_collector.h"
#include "gc/collectors/policy.h"
#include "gc/collectors/tenuring.h"
#include "gc/memory/bump_space.h"

namespace bromo::gc {

class GenerationalCollector : public GarbageCollector {
 public:
  struct Traits {
    CollectorNames names;
    bool is_young_parallel, is_full_parallel;
    bool adapts_tenuring = false;
  };
  static const Traits kSerial, kParNew, kParallel;

  GenerationalCollector(const Traits& traits, const HeapSizes& sizes,
                        std::unique_ptr<BumpSpace> old = std::make_unique<BumpSpace>());

  const CollectorNames& names() const override { return traits_.names; }
  bool reserve() override;

  bool is_born_old(size_t size) const override;
  Chunk allocate_young(size_t size, size_t preferred) override;
  Chunk allocate_old(size_t size, Effort spent) override;
  bool is_young_stuck() const override { return is_young_stuck_; }

  bool collect_young(const WorldStopped& pause, const Request& request) override;
  void collect_full(const WorldStopped& pause, const Request& request) override;

  PoolUsages pool_usages() const override;
  uint64_t max_capacity() const override;
  void log_pools(uint32_t gc_id, const PoolUsages& before, const PoolUsages& after) const override;
  bool is_allocated(Address address) const override;

 protected:
  // Whether what a young collection is likely to promote would fit.
  bool is_scavenge_safe() const;
  // The young collection itself. False if promotion failed.
  bool scavenge(const WorldStopped& pause, const Request& request);
  bool has_promotion_failed() const { return has_promotion_failed_; }
  // Then no card stays dirty, so no reference is taken for a strong one because of its card.
  void promote_all_next_time() { tenuring_.promote_all_next_time(); }

  // What a scavenge tells a collector that is marking.
  virtual bool is_marking() const { return false; }
  virtual void note_scavenge(std::span<const Card> cleaned, std::span<Object* const> promoted) {}

  BumpSpace& old() const { return *old_; }
  std::array<Range, 3> young_ranges() const;
  OldSizer& old_sizer() { return old_sizer_; }
  size_t old_limit() const;

 private:
  YoungLayout layout_of(size_t young_size) const;
  bool is_large(size_t size) const;
  void expect_next_scavenge(size_t eden_used, const EvacuationResult& last);
  void compact(const WorldStopped& pause, uint32_t worker_count);
  void resize_after_full(const Request& request, Interval pause, size_t old_used_before);
  void apply_sizes(size_t needed);

  const Traits& traits_;
  const HeapSizes sizes_;
  // In the order of their addresses.
  std::unique_ptr<BumpSpace> old_;
  BumpSpace eden_;
  std::array<BumpSpace, 2> survivors_;
  BumpSpace* from_ = &survivors_[0];
  BumpSpace* to_ = &survivors_[1];

  YoungSizer young_sizer_;
  OldSizer old_sizer_;
  // What large objects have added to the limit before the first full collection.
  std::atomic<size_t> large_allowance_ = 0;
  bool has_compacted_ = false;
  Tenuring tenuring_;
  MovingAverage promoted_bytes_;
  size_t last_traced_bytes_ = 0;
  bool has_promotion_failed_ = false;
  bool is_young_stuck_ = false;
  std::vector<Card> dirty_cards_;
};

}  // namespace bromo::gc
