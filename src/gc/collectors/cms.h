// ParNew and CMS: the old generation is marked and swept while the program runs, and never moves
// unless that fails to keep up or leaves it too fragmented.
// Paper: Printezis and Detlefs, "A Generational Mostly-concurrent Garbage Collector" (2000).
//
// Marking is by incremental update. If a marked object refers to an unmarked one that is not grey,
// the slot's card is dirty, or was when a scavenge cleaned it and is then in `modified_cards_`.
// What enters the old generation meanwhile is grey. The remark traces from those and from the
// roots.
#pragma once

#include <memory>

#include "gc/collectors/concurrent_cycle.h"
#include "gc/collectors/generational.h"
#include "gc/memory/free_list_space.h"
#include "gc/tracing/marking.h"

namespace bromo::gc {

class CmsCollector final : public GenerationalCollector {
 public:
  explicit CmsCollector(const HeapSizes& sizes);

  bool reserve() override;
  Chunk allocate_old(size_t size, Effort spent) override;
  void adopt_old_object(Object* object) override;

  bool collect_young(const WorldStopped& pause, const Request& request) override;
  void collect_full(const WorldStopped& pause, const Request& request) override;

  ConcurrentCycle* cycle() override { return &cycle_; }
  bool start_cycle(const WorldStopped& pause, GcCause cause) override;

 private:
  bool is_marking() const override { return marking_ != nullptr; }
  void note_scavenge(std::span<const Card> cleaned, std::span<Object* const> promoted) override;

  FreeListSpace& free_lists() const { return static_cast<FreeListSpace&>(old()); }
  bool is_cycle_due(size_t size);
  bool mark_initially(const WorldStopped& pause);
  void run_cycle(Thread& thread);
  bool preclean(Thread& thread);
  bool remark(Thread& thread);
  void take_modified_cards(Range range, std::vector<Card>& cards);
  void abort_cycle();
  bool sweep_in_pause(const WorldStopped& pause, const Request& request);

  ConcurrentCycle cycle_;
  std::unique_ptr<Marking> marking_;
  Bitmap<kCardShift> modified_cards_;
  uint64_t sweeps_since_compaction_ = 0;
};

}  // namespace bromo::gc
