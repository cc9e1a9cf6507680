// The old generation has two bounds. Its capacity is all that it may ever take. Its limit follows
// the live set: a scavenge may pass it, and the next collection is then a full one.
#include "gc/collectors/generational.h"

#include <algorithm>

#include "base/log.h"
#include "gc/collectors/pause_record.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/role_map.h"
#include "gc/tracing/compaction.h"
#include "gc/tracing/evacuation.h"

namespace bromo::gc {
namespace {

// Promotion varies, and failing costs more than a full collection that comes early.
constexpr double kPromotionMargin = 1.25;
// A frugal heap does not copy an object that takes more than this part of eden: pages of it that
// the program never writes then cost nothing.
constexpr size_t kLargePartOfEden = 3;
// A short program's few large buffers are not worth a full collection.
constexpr size_t kMostLargeAllowance = 64 * kMB;
// How many short-lived large objects the young generation holds, once it grows for their sake.
constexpr size_t kLargeObjectsPerYoung = 6;
// The program faults in less new eden than this for itself, and so only as much as it uses.
constexpr size_t kLargeGrowth = 16 * kMB;

MemoryUsage usage_of(const BumpSpace& space, size_t committed, size_t initial, size_t max) {
  size_t used = space.used();
  committed = std::max(committed, used);
  return {initial, used, committed, std::max(max, committed)};
}

std::string change(const MemoryUsage& before, const MemoryUsage& after) {
  return fmt::format("{}K({}K)->{}K({}K)", before.used / kKB, before.committed / kKB,
                     after.used / kKB, after.committed / kKB);
}

MemoryUsage young_usage(const PoolUsages& pools) {
  return {.used = pools[kEdenPool].used + pools[kSurvivorPool].used,
          .committed = pools[kEdenPool].committed + pools[kSurvivorPool].committed};
}

}  // namespace

const GenerationalCollector::Traits GenerationalCollector::kSerial{
    {"Serial",
     {"Copy", "MarkSweepCompact"},
     {"Eden Space", "Survivor Space", "Tenured Gen"},
     "DefNew",
     "Tenured"},
    /*is_young_parallel=*/false,
    /*is_full_parallel=*/false};

const GenerationalCollector::Traits GenerationalCollector::kParNew{
    {"ParNew",
     {"ParNew", "MarkSweepCompact"},
     {"Par Eden Space", "Par Survivor Space", "Tenured Gen"},
     "ParNew",
     "Tenured"},
    /*is_young_parallel=*/true,
    /*is_full_parallel=*/false};

const GenerationalCollector::Traits GenerationalCollector::kParallel{
    {"Parallel",
     {"PS Scavenge", "PS MarkSweep"},
     {"PS Eden Space", "PS Survivor Space", "PS Old Gen"},
     "PSYoungGen",
     "ParOldGen"},
    /*is_young_parallel=*/true,
    /*is_full_parallel=*/true,
    /*adapts_tenuring=*/true};

GenerationalCollector::GenerationalCollector(const Traits& traits, const HeapSizes& sizes,
                                             std::unique_ptr<BumpSpace> old)
    : traits_(traits),
      sizes_(sizes),
      old_(std::move(old)),
      young_sizer_(Goals::from(options(), sizes), sizes.young_min, sizes.young_initial,
                   sizes.young_max),
      old_sizer_(Goals::from(options(), sizes), sizes.old_initial, sizes.old_max),
      tenuring_(options(), traits.adapts_tenuring && sizes.young_min < sizes.young_max) {}

YoungLayout GenerationalCollector::layout_of(size_t young_size) const {
  return YoungLayout::of(young_size, options().survivor_ratio);
}

bool GenerationalCollector::reserve() {
  YoungLayout largest = layout_of(sizes_.young_max);
  size_t old_size = align_up(sizes_.old_max, kHugePageSize);
  // Rounding can leave a smaller generation with the larger eden.
  size_t eden_size = align_up(largest.eden + 2 * kSpaceAlignment, kHugePageSize);
  if (tenuring_.is_adaptive()) largest = largest.with_survivors_of(SIZE_MAX);
  size_t survivor_size = align_up(largest.survivor, kHugePageSize);
  Range rest = reserve_heap(old_size + eden_size + 2 * survivor_size, kHugePageSize);
  if (rest.is_empty()) return false;
  auto carve = [&](BumpSpace& space, size_t size, Role role) {
    space.set_reserved({rest.start, rest.start + size});
    role_map.set(space.reserved(), role);
    choose_page_sizes(space.reserved(), /*will_be_old=*/role == Role::kOld);
    rest.start += size;
  };
  carve(*old_, old_size, Role::kOld);
  carve(eden_, eden_size, Role::kYoung);
  for (BumpSpace& survivor : survivors_) carve(survivor, survivor_size, Role::kYoung);
  apply_sizes(0);

  pretouch({old_->reserved().start, old_->reserved().start + old_limit()});
  for (BumpSpace* space : {&eden_, from_, to_}) pretouch(space->usable());
  return true;
}

void GenerationalCollector::apply_sizes(size_t needed) {
  size_t young = young_sizer_.size();
  size_t old_capacity = sizes_.old_max;
  if (sizes_.is_flexible) {
    // Half of what is free at most, so that all of it could be promoted.
    size_t free = sizes_.max - std::min(sizes_.max, old_->used() + needed);
    young = std::clamp(align_down(free / 2, kSpaceAlignment), sizes_.young_min, young);
    old_capacity = sizes_.max - young;
  }
  old_->set_capacity(old_capacity);
  old_->release_beyond(old_capacity);
  // A heap that is nearly full needs all of eden.
  bool is_roomy = old_->used() + needed + young <= old_capacity;
  YoungLayout plain = layout_of(young);
  YoungLayout layout = plain.with_survivors_of(is_roomy ? tenuring_.wanted_room() : 0);
  eden_.set_capacity(layout.eden);
  // The split varies from one collection to the next, which is no reason to give pages back.
  eden_.release_beyond(plain.eden);
  for (BumpSpace& survivor : survivors_) {
    survivor.set_capacity(layout.survivor);
    survivor.release_beyond(plain.with_survivors_of(is_roomy ? SIZE_MAX : 0).survivor);
  }
}

bool GenerationalCollector::is_born_old(size_t size) const {
  uint64_t threshold = options().pretenure_size_threshold;
  return is_large(size) || (threshold != 0 && size >= threshold);
}

bool GenerationalCollector::is_large(size_t size) const {
  bool can_grow = sizes_.is_frugal && young_sizer_.size() < sizes_.young_max;
  return size > eden_.capacity() / (can_grow ? kLargePartOfEden : 1);
}

Chunk GenerationalCollector::allocate_young(size_t size, size_t preferred) {
  return eden_.allocate(size, preferred);
}

// It makes up for a young generation that has shrunk, so that the heap keeps its initial size.
size_t GenerationalCollector::old_limit() const {
  size_t young = eden_.capacity() + from_->capacity() + to_->capacity();
  size_t least = sizes_.initial - std::min(sizes_.initial, young);
  // The JDK's tools start with -Xms8m, and would pay for an early collection that frees nothing.
  if (sizes_.is_frugal && !has_compacted_)
    least = std::max(least, std::min(old_->used(), kFrugalOld));
  return std::min(std::max(old_sizer_.limit() + large_allowance_, least), old_->capacity());
}

Chunk GenerationalCollector::allocate_old(size_t size, Effort spent) {
  if (sizes_.is_frugal && !has_compacted_ && large_allowance_ + size <= kMostLargeAllowance) {
    large_allowance_ += size;
  }
  if (spent < Effort::kFullCollection && old_->used() + size > old_limit()) return {};
  return old_->allocate(size, size);
}

bool GenerationalCollector::is_scavenge_safe() const {
  auto likely = static_cast<size_t>(promoted_bytes_.value() * kPromotionMargin);
  return to_->used() == 0 &&
         old_->used() + std::min(likely, eden_.used() + from_->used()) <= old_->capacity();
}

bool GenerationalCollector::collect_young(const WorldStopped& pause, const Request& request) {
  if (request.size != 0 && is_born_old(request.size)) return false;
  return old_->used() <= old_limit() && is_scavenge_safe() && scavenge(pause, request);
}

bool GenerationalCollector::scavenge(const WorldStopped& pause, const Request& request) {
  uint32_t worker_count = traits_.is_young_parallel ? worker_count_for(last_traced_bytes_) : 1;
  PauseRecord record(pause, {"Young", kYoungCollector, request.cause}, worker_count);
  dirty_cards_.clear();
  card_table.take_dirty(old_->occupied(), dirty_cards_);
  for (BumpSpace* space : {&eden_, from_}) role_map.set(space->occupied(), Role::kCollected);
  record.end_phase("Scan Cards");
  EvacuationResult result = evacuate(pause, {.survivors = *to_,
                                             .old = *old_,
                                             .tenuring_threshold = tenuring_.threshold(),
                                             .cards = dirty_cards_,
                                             .soft_policy = soft_policy(request),
                                             .worker_count = worker_count,
                                             .lists_promoted_objects = is_marking()});
  record.end_phase("Scavenge");
  record.note_survival(result, tenuring_.threshold());
  for (BumpSpace* space : {&eden_, from_}) role_map.set(space->occupied(), Role::kYoung);
  if (is_marking()) note_scavenge(dirty_cards_, result.promoted);
  promoted_bytes_.add(static_cast<double>(result.promoted_bytes));
  last_traced_bytes_ =
      result.promoted_bytes + result.survivor_bytes() + dirty_cards_.size() * kCardSize;
  if (result.has_failed()) {
    log(LogTag::kGc, "GC({}) Promotion failed", record.id());
    has_promotion_failed_ = true;
    return false;
  }

  tenuring_.record(result, {from_->used(), to_->capacity()}, record.id());
  size_t eden_used = eden_.used();
  eden_.reset(0);
  from_->reset(0);
  is_young_stuck_ = false;
  std::swap(from_, to_);
  bool is_eden_full = request.cause == GcCause::kAllocationFailure;
  if (is_eden_full) young_sizer_.record(record.so_far(), old_->used(), tenuring_.share_dying());
  apply_sizes(0);
  if (is_eden_full) expect_next_scavenge(eden_used, result);
  return true;
}

// The same share of eden will survive, and a full survivor space will not stay young for long.
void GenerationalCollector::expect_next_scavenge(size_t eden_used, const EvacuationResult& last) {
  size_t growth_percent = 100 * eden_.capacity() / std::max(eden_used, eden_.capacity() / 2);
  to_->expect(last.survivor_bytes() * growth_percent / 100);
  if (last.promoted_bytes >= kWorthPrefaulting) {
    size_t promotion = last.promoted_bytes * growth_percent / 100 + from_->used();
    old_->expect(promotion);
    if (old_->used() + 2 * promotion > old_limit()) {
      for (Range range : {old_->occupied(), eden_.usable()}) expect_marking(range);
    }
  }
  if (eden_.capacity() >= eden_used + kLargeGrowth) eden_.expect(eden_.capacity());
}

void GenerationalCollector::collect_full(const WorldStopped& pause, const Request& request) {
  size_t old_used = old_->used();
  uint32_t worker_count =
      traits_.is_full_parallel ? worker_count_for(old_used + eden_.used() / 4) : 1;
  PauseRecord record(pause, {"Full", kOldCollector, request.cause}, worker_count);
  mark_whole_heap(pause, request, worker_count);
  record.end_phase("Marking Phase");
  compact(pause, worker_count);
  record.end_phase("Compaction Phase");
  has_compacted_ = true;
  large_allowance_ = 0;
  has_promotion_failed_ = false;
  is_young_stuck_ = eden_.used() != 0;
  // Without this, one large promotion would turn all later collections into full ones.
  promoted_bytes_.add(promoted_bytes_.value() / 2);
  resize_after_full(request, record.so_far(), old_used);
}

// Each object goes to the lowest space that has room, which at worst is its own.
void GenerationalCollector::compact(const WorldStopped& pause, uint32_t worker_count) {
  struct Destination {
    BumpSpace* space;
    Range free;
  };
  auto destination = [](BumpSpace& space, size_t capacity) {
    Range occupied = space.occupied();
    return Destination{&space, {occupied.start, std::max(occupied.end, occupied.start + capacity)}};
  };
  std::array destinations{destination(*old_, sizes_.old_max), destination(eden_, eden_.capacity()),
                          destination(survivors_[0], survivors_[0].capacity()),
                          destination(survivors_[1], survivors_[1].capacity())};
  auto place = [&](Address /*source*/, size_t size) {
    auto has_room = [&](const Destination& each) { return each.free.size() >= size; };
    Range& free = std::ranges::find_if(destinations, has_room)->free;
    return std::exchange(free.start, free.start + size);
  };

  Compaction compaction;
  for (const Destination& each : destinations) compaction.plan(each.space->occupied(), place);
  compaction.move(pause, worker_count);
  for (auto [space, free] : destinations) space->reset(free.start - space->reserved().start);
  if (to_->used() != 0) std::swap(from_, to_);
}

void GenerationalCollector::resize_after_full(const Request& request, Interval pause,
                                              size_t old_used_before) {
  size_t old_needed = is_born_old(request.size) ? request.size : 0;
  size_t live = old_->used();
  if (request.cause == GcCause::kAllocationFailure) {
    old_sizer_.record(pause, live + old_needed);
  } else {
    old_sizer_.fit(live);
  }
  // Large objects are dying in the old generation, and would die more cheaply in a larger eden.
  if (is_large(old_needed) && live + old_needed <= old_used_before) {
    young_sizer_.resize(std::max(young_sizer_.size(), kLargeObjectsPerYoung * old_needed));
  }
  // While classes come and go, these collections empty eden whatever its size.
  if (sizes_.is_frugal && request.cause == GcCause::kMetadataThreshold) young_sizer_.hold();
  bool is_idle = request.cause == GcCause::kIdle;
  if (is_idle) young_sizer_.resize(sizes_.young_initial);
  // An old generation that cannot take the young one's memory leaves the overflow to eden.
  bool is_old_full = live + young_sizer_.size() + request.size > sizes_.old_max;
  if (!sizes_.is_flexible && is_old_full && !is_idle && request.size <= sizes_.young_max) {
    young_sizer_.resize(sizes_.young_max);
  }
  // A smaller eden may no longer hold an object that would have been born young.
  apply_sizes(request.size);
  size_t asked_for = options().initial_heap_size != 0 ? sizes_.old_initial : 0;
  old_->release_beyond(is_idle ? asked_for : old_limit());
}

std::array<Range, 3> GenerationalCollector::young_ranges() const {
  return {eden_.occupied(), from_->occupied(), to_->occupied()};
}

PoolUsages GenerationalCollector::pool_usages() const {
  YoungLayout initial = layout_of(sizes_.young_initial);
  YoungLayout largest = layout_of(sizes_.young_max);
  if (tenuring_.is_adaptive()) largest.survivor = largest.with_survivors_of(SIZE_MAX).survivor;
  return {usage_of(eden_, eden_.capacity(), initial.eden, largest.eden),
          usage_of(*from_, from_->capacity(), initial.survivor, largest.survivor),
          usage_of(*old_, old_limit(), sizes_.old_initial, sizes_.old_max)};
}

// One survivor space is always empty.
uint64_t GenerationalCollector::max_capacity() const {
  return sizes_.max - layout_of(sizes_.max - sizes_.old_max).survivor;
}

void GenerationalCollector::log_pools(uint32_t gc_id, const PoolUsages& before,
                                      const PoolUsages& after) const {
  log(LogTag::kGcHeap, "GC({}) {}: {} Eden: {} From: {}", gc_id, names().young_in_log,
      change(young_usage(before), young_usage(after)), change(before[kEdenPool], after[kEdenPool]),
      change(before[kSurvivorPool], after[kSurvivorPool]));
  log(LogTag::kGcHeap, "GC({}) {}: {}", gc_id, names().old_in_log,
      change(before[kOldPool], after[kOldPool]));
}

bool GenerationalCollector::is_allocated(Address address) const {
  return old_->occupied().contains(address) ||
         std::ranges::any_of(young_ranges(), [&](Range range) { return range.contains(address); });
}

}  // namespace bromo::gc
