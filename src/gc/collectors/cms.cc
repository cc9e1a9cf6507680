#include "gc/collectors/cms.h"

#include <algorithm>

#include "base/log.h"
#include "gc/collectors/collection_pause.h"
#include "gc/collectors/pause_record.h"
#include "gc/memory/mark_map.h"
#include "gc/statistics.h"

namespace bromo::gc {
namespace {

constexpr size_t kPrecleanStep = 256 * kKB;
constexpr int kMostPrecleanRounds = 3;

const GenerationalCollector::Traits kTraits{
    {"Concurrent Mark Sweep",
     {"ParNew", "ConcurrentMarkSweep"},
     {"Par Eden Space", "Par Survivor Space", "CMS Old Gen"},
     "ParNew",
     "CMS"},
    /*is_young_parallel=*/true,
    /*is_full_parallel=*/true};

}  // namespace

CmsCollector::CmsCollector(const HeapSizes& sizes)
    : GenerationalCollector(kTraits, sizes, std::make_unique<FreeListSpace>()),
      cycle_("CMS Main Thread", LogTag::kGc, [this](Thread& thread) { run_cycle(thread); }) {}

bool CmsCollector::reserve() {
  return GenerationalCollector::reserve() && modified_cards_.reserve(old().reserved());
}

// The generation grows past its limit rather than stop the program, once a cycle has had its
// chance.
Chunk CmsCollector::allocate_old(size_t size, Effort spent) {
  if (spent == Effort::kNone && !cycle_.is_active() && is_cycle_due(size)) return {};
  return old().allocate(size, size);
}

void CmsCollector::adopt_old_object(Object* object) {
  if (is_marking()) marking_->shade({&object, 1});
}

void CmsCollector::note_scavenge(std::span<const Card> cleaned, std::span<Object* const> promoted) {
  for (Card card : cleaned) modified_cards_[start_of(card)] |= modified_cards_.bit(start_of(card));
  marking_->shade(promoted);
}

bool CmsCollector::is_cycle_due(size_t size) {
  return (old().used() + size) * 100 >= old_limit() * options().cms_initiating_occupancy_fraction;
}

bool CmsCollector::collect_young(const WorldStopped& pause, const Request& request) {
  if (!is_scavenge_safe() || !scavenge(pause, request)) return false;
  size_t old_needed = is_born_old(request.size) ? request.size : 0;
  if (cycle_.is_active() || !is_cycle_due(old_needed)) return true;
  return mark_initially(pause);
}

bool CmsCollector::start_cycle(const WorldStopped& pause, GcCause cause) {
  promote_all_next_time();
  return is_scavenge_safe() && scavenge(pause, {cause}) && mark_initially(pause);
}

// Right after a scavenge, so that there are few young objects to trace through.
bool CmsCollector::mark_initially(const WorldStopped& pause) {
  if (!cycle_.prepare()) return false;
  PauseRecord record(pause, {"Initial Mark"}, max_worker_count());
  marking_ = Marking::start({.soft_policy = soft_policy({}),
                             .worker_count = max_worker_count(),
                             .may_unload_classes = options().cms_class_unloading_enabled});
  marking_->trace_in_pause(pause, Marking::Extent::kYoung);
  for (Range young : young_ranges()) mark_map.clear(young, Sharing::kAlone);
  cycle_.begin(record.id());
  return true;
}

void CmsCollector::run_cycle(Thread& thread) {
  auto mark = [&] { return !marking_->trace_concurrently(thread, concurrent_worker_count()); };
  auto sweep = [&] { return free_lists().sweep_some(); };
  if (!cycle_.run_phase(thread, "Concurrent Mark", mark) || !preclean(thread) || !remark(thread) ||
      !cycle_.run_phase(thread, "Concurrent Sweep", sweep)) {
    return;
  }
  cycle_.run_phase(thread, "Concurrent Reset", [&] {
    mark_map.discard();
    old_sizer().record(cycle_.so_far(), old().used());
    note_old_usage_after_cycle();
    return false;
  });
}

void CmsCollector::take_modified_cards(Range range, std::vector<Card>& cards) {
  range.end = align_up(range.end, kCardSize);
  modified_cards_.for_each_set(range, [&](Address card) { cards.push_back(card_of(card)); });
  modified_cards_.clear(range, Sharing::kAlone);
}

// Does concurrently what the remark would otherwise do for the cards that scavenges have saved.
bool CmsCollector::preclean(Thread& thread) {
  std::vector<Card> cards;
  Range rest = old().occupied();
  int rounds = 1;
  bool has_found_cards = false;
  return cycle_.run_phase(thread, "Concurrent Preclean", [&] {
    Range step{rest.start, std::min(rest.start + kPrecleanStep, rest.end)};
    rest.start = step.end;
    cards.clear();
    take_modified_cards(step, cards);
    has_found_cards |= !cards.empty();
    bool is_drained = marking_->trace_concurrently(thread, 1, cards);
    if (!rest.is_empty() || !is_drained) return true;
    rest = old().occupied();
    return std::exchange(has_found_cards, false) && rounds++ < kMostPrecleanRounds;
  });
}

bool CmsCollector::remark(Thread& thread) {
  CollectionPause pause(thread, CollectionPause::Moves::kIfPossible);
  if (cycle_.is_aborted()) return false;
  if (options().cms_scavenge_before_remark && pause.may_move_objects() && is_scavenge_safe() &&
      !scavenge(pause.world(), {GcCause::kRemark})) {
    collect_full(pause.world(), {GcCause::kRemark});
    return false;
  }
  PauseRecord record(pause.world(), {"Remark", kOldCollector}, max_worker_count(), cycle_.id());
  std::vector<Card> cards;
  take_modified_cards(old().occupied(), cards);
  card_table.list_dirty(old().occupied(), cards);
  marking_->trace_in_pause(pause.world(), Marking::Extent::kWholeHeap, cards);
  std::exchange(marking_, nullptr)->finish();
  free_lists().begin_sweep();
  return true;
}

void CmsCollector::abort_cycle() {
  cycle_.abort();
  marking_ = nullptr;
  modified_cards_.discard();
  free_lists().abandon_sweep();
  mark_map.discard();
}

void CmsCollector::collect_full(const WorldStopped& pause, const Request& request) {
  if (cycle_.is_active() && !cycle_.is_aborted()) {
    bool is_failure = request.cause == GcCause::kAllocationFailure;
    log(LogTag::kGc, "GC({}) Concurrent mode {}", cycle_.id(),
        is_failure ? "failure" : "interrupted");
    abort_cycle();
  }
  if (sweep_in_pause(pause, request)) return;
  sweeps_since_compaction_ = 0;
  GenerationalCollector::collect_full(pause, request);
}

// -XX:CMSFullGCsBeforeCompaction. False if it takes a compaction to meet the request.
bool CmsCollector::sweep_in_pause(const WorldStopped& pause, const Request& request) {
  if (sweeps_since_compaction_ >= options().cms_full_gcs_before_compaction ||
      has_promotion_failed() || request.clears_soft_references || is_born_old(request.size)) {
    return false;
  }
  sweeps_since_compaction_++;
  {
    PauseRecord record(pause, {"Full", kOldCollector, request.cause}, max_worker_count());
    mark_whole_heap(pause, request, max_worker_count());
    record.end_phase("Marking Phase");
    free_lists().begin_sweep();
    while (free_lists().sweep_some()) continue;
    mark_map.discard();
    record.end_phase("Sweeping Phase");
    old_sizer().fit(old().used());
  }
  return request.size == 0 || (is_scavenge_safe() && scavenge(pause, request));
}

}  // namespace bromo::gc
