#include "gc/collectors/g1/g1.h"

#include <algorithm>

#include "base/log.h"
#include "gc/collectors/pause_record.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {
namespace {

// Eden, a survivor region, and two old ones.
constexpr size_t kFewestRegions = 4;

constexpr CollectorNames kNames{"G1",
                                {"G1 Young Generation", "G1 Old Generation"},
                                {"G1 Eden Space", "G1 Survivor Space", "G1 Old Gen"}};

// An array of primitives refers to nothing, so a young collection can tell if it is dead.
Role role_of_humongous(Object* object) {
  return object->cls()->kind == ObjectKind::kPrimitiveArray ? Role::kLarge : Role::kOld;
}

}  // namespace

G1Collector::G1Collector(const HeapSizes& sizes)
    : sizes_(sizes),
      policy_(sizes, regions_),
      cycle_("G1 Main Marker", LogTag::kGcMarking, [this](Thread& thread) { run_cycle(thread); }) {}

const CollectorNames& G1Collector::names() const { return kNames; }

bool G1Collector::reserve() {
  size_t region_size = choose_region_size(options(), sizes_.max);
  region_count_ = std::max(align_up(sizes_.max, region_size) / region_size, kFewestRegions);
  if (!regions_.reserve(region_count_, region_size)) return false;
  log(LogTag::kGcInit, "Heap Region Size: {}M", region_size / kMB);
  pretouch({heap_range().start, heap_range().start + sizes_.initial});
  restart_allocation();
  return true;
}

G1Collector::RegionCounts G1Collector::count_regions() const {
  return {regions_.count(RegionKind::kEden), regions_.count(RegionKind::kSurvivor),
          regions_.count(RegionKind::kOld),
          regions_.count(RegionKind::kHumongous) + regions_.count(RegionKind::kHumongousRest)};
}

size_t G1Collector::old_committed() const {
  RegionCounts counts = count_regions();
  return (counts.old + counts.humongous) * regions_.region_size();
}

size_t G1Collector::survivor_budget() const {
  size_t young = eden_.budget() + regions_.count(RegionKind::kSurvivor);
  return std::max<size_t>(young / options().survivor_ratio, 1);
}

size_t G1Collector::count_old_used() {
  size_t used = 0;
  for (const Region& region : regions_.all()) {
    if (region.is_old()) used += region.occupied().size();
  }
  return used;
}

void G1Collector::restart_allocation() {
  old_used_ = count_old_used();
  using Cycle = G1Policy::Cycle;
  Cycle cycle = is_cycle_due(0) ? Cycle::kDue : Cycle::kNone;
  eden_.restart(policy_.eden_budget(cycle_.is_active() ? Cycle::kActive : cycle));
}

void G1Collector::release_spare_regions() {
  size_t wanted = std::max(sizes_.initial, policy_.marking_threshold() + 2 * policy_.young_size());
  regions_.release_free(regions_.regions_for(wanted - std::min(wanted, old_committed())));
}

Chunk G1Collector::allocate_young(size_t size, size_t preferred) {
  return eden_.allocate(size, preferred);
}

// Only a humongous object is allocated in the old generation. For another, eden overflows instead.
Chunk G1Collector::allocate_old(size_t size, Effort spent) {
  if (!is_born_old(size)) return eden_.allocate_beyond_budget(size);
  if (spent == Effort::kNone) {
    size_t needed = regions_.regions_for(size) + policy_.evacuation_reserve();
    if (is_cycle_due(size) || regions_.count(RegionKind::kFree) < needed) return {};
  }
  Chunk chunk = regions_.take(RegionKind::kHumongous, size);
  if (!chunk) return {};
  regions_.at(chunk.start).top = chunk.end = chunk.start + size;
  old_used_ += size;
  return chunk;
}

void G1Collector::adopt_old_object(Object* object) {
  role_map[object] = role_of_humongous(object);
  if (marking_ != nullptr) {
    mark_map.set(regions_.at(address_of(object)).occupied(), Sharing::kAlone);
  }
}

bool G1Collector::is_cycle_due(size_t size) const {
  return !cycle_.is_active() && !policy_.has_mixed_collections() &&
         old_committed() + size > policy_.marking_threshold();
}

bool G1Collector::collect_young(const WorldStopped& pause, const Request& request) {
  if (regions_.count(RegionKind::kFree) == 0 && regions_.count(RegionKind::kEden) > 0) return false;
  bool is_humongous = is_born_old(request.size);
  // Dead humongous arrays may be all that fills the heap, and this pause frees those.
  size_t promotion = (policy_.evacuation_reserve() - 1) * regions_.region_size();
  bool starts_cycle = !is_humongous && is_cycle_due(promotion) && cycle_.prepare();
  evacuate_regions(pause, is_humongous ? Request{GcCause::kHumongousAllocation} : request,
                   starts_cycle);
  if (is_humongous && is_cycle_due(request.size)) start_cycle(pause, GcCause::kHumongousAllocation);
  return true;
}

bool G1Collector::start_cycle(const WorldStopped& pause, GcCause cause) {
  if (!cycle_.prepare()) return false;
  // The cycle takes what is young for live, so a caller who wants references cleared gets none.
  if (cause != GcCause::kHumongousAllocation) tenuring_.promote_all_next_time();
  evacuate_regions(pause, {cause}, /*starts_cycle=*/true);
  return true;
}

void G1Collector::evacuate_regions(const WorldStopped& pause, const Request& request,
                                   bool starts_cycle) {
  std::vector<Region*> old_regions = policy_.take_mixed_regions();
  std::ranges::sort(old_regions);
  std::vector<Range> old_ranges;
  for (const Region* region : old_regions) old_ranges.push_back(region->range);
  std::string_view title = old_regions.empty() ? "Young (Normal)" : "Young (Mixed)";
  if (starts_cycle) title = "Young (Concurrent Start)";
  uint32_t worker_count =
      worker_count_for(policy_.expected_work() + old_regions.size() * regions_.region_size());
  PauseRecord record(pause, {title, kYoungCollector, request.cause}, worker_count);

  counts_before_pause_ = count_regions();
  size_t young_bytes = eden_.used() + survivors_.used();
  Tenuring::Room survivor_room{old_regions.empty() ? survivors_.used() : 0,
                               survivor_budget() * regions_.region_size()};
  std::vector<Region*> collection_set = prepare_collection_set(old_regions);
  survivors_.restart(survivor_budget());
  record.end_phase("Merge Heap Roots");
  EvacuationResult result = evacuate(pause, {.survivors = survivors_,
                                             .old = old_,
                                             .tenuring_threshold = tenuring_.threshold(),
                                             .cards = dirty_cards_,
                                             .soft_policy = soft_policy(request),
                                             .worker_count = worker_count,
                                             .old_ranges = old_ranges});
  record.end_phase("Evacuate Collection Set");
  record.note_survival(result, tenuring_.threshold());
  if (result.has_failed()) log(LogTag::kGc, "GC({}) To-space exhausted", record.id());
  remember(result);
  keep_stranded(result.stranded);
  free_evacuated(collection_set);
  if (starts_cycle) mark_initially(pause);
  record.end_phase("Post Evacuate Collection Set");

  size_t copied = result.promoted_bytes + result.survivor_bytes();
  policy_.record_pause({.time = record.so_far(),
                        .young_bytes = young_bytes,
                        .young_survived_bytes = result.has_failed() ? young_bytes : copied,
                        .copied_bytes = copied,
                        .card_count = dirty_cards_.size(),
                        .is_mixed = !old_regions.empty()},
                       old_committed());
  tenuring_.record(result, survivor_room, record.id());
  restart_allocation();
  expect_next_evacuation(copied);
}

// Its copies go to the free regions beyond eden. Where those are in huge pages, even a few faults
// would take longer than the rest of the pause.
void G1Collector::expect_next_evacuation(size_t last_copied) {
  size_t in_use = old_committed() + survivors_.used() + eden_.budget() * regions_.region_size();
  if (last_copied < kWorthPrefaulting && in_use + last_copied < kSmallPagedPart) return;
  regions_.expect(eden_.budget(), eden_.budget() + 2 * regions_.regions_for(last_copied));
}

// Sets the roles, and lists in `dirty_cards_` all that may refer into the set from outside it.
std::vector<Region*> G1Collector::prepare_collection_set(const std::vector<Region*>& old_regions) {
  std::vector<Region*> collection_set = old_regions;
  for (Region& region : regions_.all()) {
    if (region.is_young()) collection_set.push_back(&region);
  }
  for (Region* region : collection_set) {
    role_map.set(region->range, Role::kCollected);
    for (Card card : region->remembered) card_table.dirty(start_of(card));
  }
  dirty_cards_.clear();
  for (Region& region : regions_.all()) {
    Role& role = role_map[region.range.start];
    if (region.is_old() && role != Role::kCollected) {
      card_table.take_dirty(region.occupied(), dirty_cards_);
    }
    // The marker may hold the only reference to one.
    if (role == Role::kLarge && !cycle_.is_active()) role = Role::kLargeUnreached;
  }
  return collection_set;
}

void G1Collector::remember(const EvacuationResult& result) {
  for (const auto& references : result.candidate_references) {
    for (auto [card, target] : references) {
      regions_.at(address_of(decompress(target))).remember(card);
    }
  }
}

// A region with an object that found no room becomes old, with only such objects in it.
void G1Collector::keep_stranded(std::span<Object* const> stranded) {
  SlotRecorder slots(Sharing::kAlone);
  for (Object* object : stranded) {
    Address address = address_of(object);
    if (role_map[object] == Role::kCollected) {
      Region& region = regions_.at(address);
      slot_map.clear(region.occupied(), Sharing::kAlone);
      regions_.assign(region, RegionKind::kOld, region.top);
    }
    slots.record(object, *object->cls(), address);
    if (marking_ != nullptr) mark_map.set({address, address + size_of(object)}, Sharing::kAlone);
  }
  slots.flush();
}

void G1Collector::free_evacuated(std::span<Region* const> collection_set) {
  for (Region* region : collection_set) {
    if (role_map[region->range.start] != Role::kCollected) continue;
    poison(region->occupied());
    regions_.free(*region);
  }
  for (Region& region : regions_.all()) {
    if (role_map[region.range.start] == Role::kLargeUnreached) regions_.free(region);
  }
}

// The old pool stands for all that is committed and not young, as on HotSpot.
PoolUsages G1Collector::pool_usages() const {
  size_t region_size = regions_.region_size();
  size_t survivors = regions_.count(RegionKind::kSurvivor) * region_size;
  size_t old = old_committed();
  size_t rest = max_capacity() - std::min(max_capacity(), old + survivors);
  size_t eden = std::max(std::min(eden_.budget() * region_size, rest), eden_.used());
  old = std::max(
      {old, old_used_.load(), sizes_.initial - std::min(sizes_.initial, eden + survivors)});
  return {MemoryUsage{sizes_.young_initial, std::min(eden_.used(), eden), eden, kUndefinedSize},
          MemoryUsage{0, survivors_.used(), survivors, kUndefinedSize},
          MemoryUsage{sizes_.old_initial, std::min(old_used_.load(), old), old, max_capacity()}};
}

std::string G1Collector::region_map() const {
  constexpr std::string_view kLetters = "FESOHH";  // In the order of RegionKind.
  std::string map;
  for (const Region& region : regions_.all()) map += kLetters[to_number(region.kind)];
  return map;
}

void G1Collector::log_pools(uint32_t gc_id, const PoolUsages& /*before*/,
                            const PoolUsages& /*after*/) const {
  RegionCounts now = count_regions();
  const RegionCounts& before = counts_before_pause_;
  log(LogTag::kGcHeap, "GC({}) Eden regions: {}->{}({})", gc_id, before.eden, now.eden,
      eden_.budget());
  log(LogTag::kGcHeap, "GC({}) Survivor regions: {}->{}({})", gc_id, before.survivor, now.survivor,
      survivors_.budget());
  log(LogTag::kGcHeap, "GC({}) Old regions: {}->{}", gc_id, before.old, now.old);
  log(LogTag::kGcHeap, "GC({}) Humongous regions: {}->{}", gc_id, before.humongous, now.humongous);
}

bool G1Collector::is_allocated(Address address) const {
  return address < heap_range().start + max_capacity() &&
         regions_.at(address).occupied().contains(address);
}

}  // namespace bromo::gc
