// G1: a heap of regions. Every ordinary pause evacuates the young ones. When the old ones fill, a
// concurrent cycle marks a snapshot of them and builds remembered sets for the emptiest, which the
// next pauses then evacuate too, as many as their goal allows. Compaction is the fallback.
// Paper: Detlefs, Flood, Heller and Printezis, "Garbage-First Garbage Collection" (2004).
//
// g1.cc has allocation and evacuation, g1_cycle.cc the concurrent cycle, and g1_full.cc compaction.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "gc/collectors/concurrent_cycle.h"
#include "gc/collectors/g1/g1_policy.h"
#include "gc/collectors/garbage_collector.h"
#include "gc/collectors/tenuring.h"
#include "gc/memory/regions.h"
#include "gc/tracing/marking.h"

namespace bromo::gc {

class G1Collector final : public GarbageCollector {
 public:
  explicit G1Collector(const HeapSizes& sizes);

  const CollectorNames& names() const override;
  bool reserve() override;

  bool is_born_old(size_t size) const override { return size >= regions_.region_size() / 2; }
  Chunk allocate_young(size_t size, size_t preferred) override;
  Chunk allocate_old(size_t size, Effort spent) override;
  void adopt_old_object(Object* object) override;

  bool collect_young(const WorldStopped& pause, const Request& request) override;
  void collect_full(const WorldStopped& pause, const Request& request) override;

  ConcurrentCycle* cycle() override { return &cycle_; }
  bool start_cycle(const WorldStopped& pause, GcCause cause) override;

  PoolUsages pool_usages() const override;
  uint64_t max_capacity() const override { return region_count_ * regions_.region_size(); }
  void log_pools(uint32_t gc_id, const PoolUsages& before, const PoolUsages& after) const override;
  std::string region_map() const override;
  bool is_allocated(Address address) const override;

 private:
  // An old region, with what it held when a phase of the cycle began.
  struct Part {
    Region* region;
    Range occupied;
  };

  struct RegionCounts {
    size_t eden, survivor, old, humongous;
  };

  // In g1.cc.
  RegionCounts count_regions() const;
  size_t old_committed() const;
  size_t survivor_budget() const;  // In regions.
  size_t count_old_used();
  bool is_cycle_due(size_t size) const;
  void evacuate_regions(const WorldStopped& pause, const Request& request, bool starts_cycle);
  void expect_next_evacuation(size_t last_copied);
  std::vector<Region*> prepare_collection_set(const std::vector<Region*>& old_regions);
  void remember(const EvacuationResult& result);
  void keep_stranded(std::span<Object* const> stranded);
  void free_evacuated(std::span<Region* const> collection_set);
  void restart_allocation();
  void release_spare_regions();

  // In g1_cycle.cc.
  void mark_initially(const WorldStopped& pause);
  void run_cycle(Thread& thread);
  bool remark(Thread& thread, std::vector<Part>& marked);
  void end_marking(const WorldStopped& pause);
  std::vector<Part> old_parts();
  bool scrub(Thread& thread, const std::vector<Part>& marked);
  bool rebuild_remembered_sets(Thread& thread);
  void clean_up(Thread& thread, const std::vector<Part>& marked);
  void abort_cycle(const WorldStopped& pause);

  // In g1_full.cc.
  void compact(const WorldStopped& pause, uint32_t worker_count);

  const HeapSizes sizes_;
  size_t region_count_ = 0;
  Regions regions_;
  RegionAllocator eden_{regions_, RegionKind::kEden};
  RegionAllocator survivors_{regions_, RegionKind::kSurvivor};
  RegionAllocator old_{regions_, RegionKind::kOld};
  std::atomic<size_t> old_used_ = 0;
  G1Policy policy_;
  Tenuring tenuring_{options(), /*may_adapt=*/true};
  std::vector<Card> dirty_cards_;
  RegionCounts counts_before_pause_{};

  ConcurrentCycle cycle_;
  std::unique_ptr<Marking> marking_;
};

}  // namespace bromo::gc
