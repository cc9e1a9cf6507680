#include "gc/collectors/g1/g1_policy.h"

#include <algorithm>
#include <bit>

#include "base/launch/flags.h"
#include "gc/memory/role_map.h"

namespace bromo::gc {
namespace {

constexpr size_t kUsualRegionCount = 2048;
constexpr size_t kLargestRegion = 32 * kMB;
constexpr size_t kLeastYoungPercent = 5;  // Of the initial heap.
constexpr size_t kMostYoungPercent = 60;  // Of the largest heap.
constexpr double kSurvivalMargin = 1.25;
// A region that is fuller than the largest heap by this much is cheaper to take after a later
// cycle.
constexpr size_t kLiveMarginPercent = 25;
constexpr size_t kLeastLiveLimitPercent = 50;
constexpr size_t kMostLiveLimitPercent = 85;
constexpr size_t kToleratedGarbagePercent = 5;
constexpr size_t kMostMixedPauses = 8;
// When much is live, marking waits until this share of the rest has filled.
constexpr size_t kFillBeforeMarkingPercent = 25;
constexpr size_t kUrgentFreePercent = 12;
constexpr double kUrgentSurvivalRate = 0.1;

YoungSizer make_young_sizer(const HeapSizes& sizes, const Goals& goals) {
  bool has_ratio = is_flag_given("NewRatio", options());
  size_t min = sizes.initial * kLeastYoungPercent / 100;
  size_t max = sizes.max * kMostYoungPercent / 100;
  if (has_ratio || options().new_size != 0) min = sizes.young_initial;
  if (has_ratio || options().max_new_size != 0) max = sizes.young_max;
  max = std::max(max, sizes.young_initial);
  return {goals, std::min(min, sizes.young_initial), sizes.young_initial, max};
}

size_t work_of(const Region& region) {
  return region.live_bytes + region.remembered.size() * kCardSize;
}

}  // namespace

size_t choose_region_size(const Options& options, size_t max_heap_size) {
  size_t size = options.g1_heap_region_size;
  if (size == 0) size = max_heap_size / kUsualRegionCount;
  return std::clamp(std::bit_ceil(size), RoleMap::kGranule, kLargestRegion);
}

G1Policy::G1Policy(const HeapSizes& sizes, const Regions& regions)
    : sizes_(sizes),
      goals_(Goals::from(options(), sizes)),
      regions_(regions),
      young_sizer_(make_young_sizer(sizes, goals_)),
      old_sizer_(goals_, sizes.old_initial, sizes.max) {
  survival_rate_.add(0.5);
  set_marking_threshold(0);
}

size_t G1Policy::eden_budget(Cycle cycle) const {
  size_t young = regions_.regions_for(young_sizer_.size());
  // Old regions need their share of the pause.
  if (is_mixed_ && young_pause_nanos_.value() > goals_.pause_nanos / 2) young /= 2;
  // Only a pause can start a cycle.
  if (cycle == Cycle::kDue) young /= 4;
  // Neither is a reason to go below -Xmn.
  young = std::max(young, regions_.regions_for(std::min(options().new_size, young_sizer_.size())));
  double rate = survival_rate_.value() * kSurvivalMargin;
  size_t survivors = regions_.count(RegionKind::kSurvivor);
  auto room = static_cast<size_t>(
      static_cast<double>(regions_.count(RegionKind::kFree) + survivors) / (1 + rate));
  // And their share of the free regions, as does what is promoted until a cycle can free some.
  if (is_mixed_ || cycle != Cycle::kNone) room /= 2;
  young = std::min(young, room - std::min<size_t>(room, 1));
  return std::max<size_t>(young - std::min(young, survivors), 1);
}

size_t G1Policy::evacuation_reserve() const {
  size_t young = regions_.count(RegionKind::kEden) + regions_.count(RegionKind::kSurvivor);
  return 1 +
         static_cast<size_t>(static_cast<double>(young) * survival_rate_.value() * kSurvivalMargin);
}

void G1Policy::record_pause(const PauseSample& sample, size_t old_used) {
  auto nanos = static_cast<double>(sample.time.length());
  last_work_ = sample.copied_bytes + sample.card_count * kCardSize;
  nanos_per_work_.add(nanos / static_cast<double>(last_work_ + regions_.region_size()));
  // A pause that came early says little about a full eden.
  if (sample.is_mixed || sample.young_bytes < young_sizer_.size() / 4) return;
  survival_rate_.add(static_cast<double>(sample.young_survived_bytes) /
                     static_cast<double>(sample.young_bytes + 1));
  young_pause_nanos_.add(nanos);
  young_sizer_.record(sample.time, old_used);
}

uint32_t G1Policy::marking_worker_count() const {
  bool is_urgent =
      regions_.count(RegionKind::kFree) * 100 < regions_.all().size() * kUrgentFreePercent &&
      survival_rate_.value() > kUrgentSurvivalRate;
  return is_urgent && options().concurrent_gc_threads == 0 ? max_worker_count()
                                                           : concurrent_worker_count();
}

void G1Policy::record_live(Interval collection, size_t live, bool was_forced_by_growth) {
  if (was_forced_by_growth) {
    old_sizer_.record(collection, live);
  } else {
    old_sizer_.fit(live);
  }
  set_marking_threshold(live);
}

void G1Policy::set_marking_threshold(size_t live) {
  marking_threshold_ = sizes_.max * options().initiating_heap_occupancy_percent / 100;
  if (is_flag_given("InitiatingHeapOccupancyPercent", options())) return;
  size_t free = sizes_.max - std::min(sizes_.max, live);
  marking_threshold_ = std::max(marking_threshold_, live + free * kFillBeforeMarkingPercent / 100);
  marking_threshold_ = std::min(marking_threshold_, old_sizer_.limit());
}

size_t G1Policy::garbage_in_candidates() const {
  size_t garbage = 0;
  for (const Region* region : candidates_) garbage += region->range.size() - region->live_bytes;
  return garbage;
}

bool G1Policy::is_garbage_worth_collecting() const {
  size_t in_use = regions_.all().size() - regions_.count(RegionKind::kFree);
  return garbage_in_candidates() * 100 > in_use * regions_.region_size() * kToleratedGarbagePercent;
}

void G1Policy::choose_candidates(std::vector<Region*> regions) {
  size_t live = 0;
  for (const Region* region : regions) live += region->live_bytes;
  size_t live_limit = std::clamp(100 * live / sizes_.max + kLiveMarginPercent,
                                 kLeastLiveLimitPercent, kMostLiveLimitPercent);
  std::erase_if(regions, [&](const Region* region) {
    return region->kind != RegionKind::kOld || region->live_bytes == 0 ||
           region->live_bytes * 100 > region->range.size() * live_limit;
  });
  candidates_ = std::move(regions);
  if (!is_garbage_worth_collecting()) candidates_.clear();
  for (Region* region : candidates_) role_map.set(region->range, Role::kCandidate);
}

void G1Policy::begin_mixed_collections() {
  std::ranges::sort(candidates_, {}, [](const Region* region) {
    return static_cast<double>(region->range.size() - region->live_bytes) /
           static_cast<double>(work_of(*region));
  });
  least_per_pause_ = (candidates_.size() + kMostMixedPauses - 1) / kMostMixedPauses;
  is_mixed_ = !candidates_.empty();
}

std::vector<Region*> G1Policy::take_mixed_regions() {
  std::vector<Region*> taken;
  if (!is_mixed_) return taken;
  size_t free = regions_.count(RegionKind::kFree);
  size_t room = (free - std::min(free, evacuation_reserve())) * regions_.region_size();
  double nanos = young_pause_nanos_.value();
  while (!candidates_.empty()) {
    Region* best = candidates_.back();
    nanos += nanos_per_work_.value() * static_cast<double>(work_of(*best));
    if (best->live_bytes > room) break;
    if (nanos > goals_.pause_nanos && taken.size() >= least_per_pause_) break;
    room -= best->live_bytes;
    taken.push_back(best);
    candidates_.pop_back();
  }
  if (!is_garbage_worth_collecting()) drop_candidates();
  return taken;
}

void G1Policy::drop_candidates() {
  for (Region* region : candidates_) {
    role_map.set(region->range, Role::kOld);
    region->remembered = std::vector<Card>();
  }
  candidates_.clear();
  is_mixed_ = false;
}

}  // namespace bromo::gc
