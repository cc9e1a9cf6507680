// G1's concurrent cycle. Marking keeps all that was reachable when it began (gc/snapshot.h), and
// all that entered the old generation since. Then, still concurrently, the dead objects' slots are
// forgotten, so that nothing refers to the regions that the last pause frees.
#include <algorithm>

#include "gc/collectors/collection_pause.h"
#include "gc/collectors/g1/g1.h"
#include "gc/collectors/pause_record.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"
#include "gc/snapshot.h"
#include "gc/statistics.h"

namespace bromo::gc {
namespace {

constexpr size_t kRebuildStep = 256 * kKB;

}  // namespace

// Right after an evacuation: the snapshot is the roots and the survivors, which are traced now
// since they will move.
void G1Collector::mark_initially(const WorldStopped& pause) {
  policy_.drop_candidates();
  marking_ = Marking::start({soft_policy({}), max_worker_count()});
  std::vector<Card> cards;
  for (const Part& part : old_parts()) card_table.list_dirty(part.occupied, cards);
  marking_->trace_in_pause(pause, Marking::Extent::kYoung, cards);
  for (const Region& region : regions_.all()) {
    if (region.is_young()) mark_map.clear(region.occupied(), Sharing::kAlone);
  }
  old_.set_marks_allocations(true);
  snapshot::begin(pause, *marking_);
  cycle_.begin(next_gc_id());
}

void G1Collector::run_cycle(Thread& thread) {
  auto mark = [&] { return !marking_->trace_concurrently(thread, policy_.marking_worker_count()); };
  std::vector<Part> marked;
  if (cycle_.run_phase(thread, "Concurrent Mark", mark) && remark(thread, marked) &&
      scrub(thread, marked) && rebuild_remembered_sets(thread)) {
    clean_up(thread, marked);
  }
}

std::vector<G1Collector::Part> G1Collector::old_parts() {
  std::vector<Part> parts;
  for (Region& region : regions_.all()) {
    if (region.is_old()) parts.push_back({&region, region.occupied()});
  }
  return parts;
}

bool G1Collector::remark(Thread& thread, std::vector<Part>& marked) {
  CollectionPause pause(thread, CollectionPause::Moves::kIfPossible);
  if (cycle_.is_aborted()) return false;
  PauseRecord record(pause.world(), {"Remark"}, max_worker_count(), cycle_.id());
  marking_->trace_in_pause(pause.world(), Marking::Extent::kOld);
  marking_->finish();
  end_marking(pause.world());
  // What is promoted from now on has no marks, so it must go to other regions.
  old_.restart(SIZE_MAX);
  marked = old_parts();
  return true;
}

void G1Collector::end_marking(const WorldStopped& pause) {
  snapshot::end(pause);
  old_.set_marks_allocations(false);
  marking_ = nullptr;
}

bool G1Collector::scrub(Thread& thread, const std::vector<Part>& marked) {
  std::vector<Region*> counted;
  return cycle_.run_phase(thread, "Concurrent Scrub", [&] {
    if (counted.size() == marked.size()) {
      mark_map.discard();
      policy_.choose_candidates(std::move(counted));
      return false;
    }
    auto [region, occupied] = marked[counted.size()];
    region->live_bytes = occupied.size();
    mark_map.for_each_gap(occupied, [&](Range gap) {
      slot_map.clear(gap, Sharing::kAlone);
      region->live_bytes -= gap.size();
    });
    counted.push_back(region);
    return true;
  });
}

// Finds the references into the candidates that exist now. Later ones are on dirty cards or in
// promoted objects, where the next evacuation finds them.
bool G1Collector::rebuild_remembered_sets(Thread& thread) {
  if (!policy_.has_candidates()) return true;
  std::vector<Part> parts = old_parts();
  std::vector<Card> cards;
  return cycle_.run_phase(thread, "Concurrent Rebuild Remembered Sets", [&] {
    if (parts.empty()) return false;
    Range& rest = parts.back().occupied;
    Range step{rest.start, std::min(rest.start + kRebuildStep, rest.end)};
    cards.clear();
    for (Address card = step.start; card < step.end; card += kCardSize) {
      if (slot_map[card] != 0) cards.push_back(card_of(card));
    }
    for_each_slot_on(cards, [&](CompressedRef* slot) {
      Object* target = load_reference(slot);
      if (role_map[target] != Role::kCandidate) return;
      regions_.at(address_of(target)).remember(card_of(address_of(slot)));
    });
    rest.start = step.end;
    if (rest.is_empty()) parts.pop_back();
    return true;
  });
}

void G1Collector::clean_up(Thread& thread, const std::vector<Part>& marked) {
  CollectionPause pause(thread, CollectionPause::Moves::kIfPossible);
  if (cycle_.is_aborted()) return;
  PauseRecord record(pause.world(), {"Cleanup"}, 1, cycle_.id());
  size_t live = 0;
  for (auto [region, occupied] : marked) {
    live += region->live_bytes;
    if (region->live_bytes != 0) continue;
    poison(occupied);
    regions_.free(*region);
  }
  old_used_ = count_old_used();
  policy_.record_live(cycle_.so_far(), live, /*was_forced_by_growth=*/true);
  policy_.begin_mixed_collections();
  release_spare_regions();
  note_old_usage_after_cycle();
}

void G1Collector::abort_cycle(const WorldStopped& pause) {
  policy_.drop_candidates();
  if (!cycle_.is_active()) return;
  cycle_.abort();
  if (marking_ != nullptr) end_marking(pause);
  mark_map.discard();
}

}  // namespace bromo::gc
