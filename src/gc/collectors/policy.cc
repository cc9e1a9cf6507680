#include "gc/collectors/policy.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/host.h"
#include "base/launch/flags.h"
#include "base/uptime.h"
#include "code/compilation_totals.h"

namespace bromo::gc {
namespace {

constexpr double kFrugalTimeShare = 0.03;
constexpr double kG1TimeShare = 0.08;  // A GCTimeRatio of 12, as on HotSpot.
// A frugal young generation grows this large, plus the old one's size, on the plain goal. Beyond
// that it must be proportionally further from the goal.
constexpr size_t kCheapYoung = 64 * kMB;
// A short program pays more for fresh pages than a larger young generation would save it. So the
// largest frugal size doubles with each such time in pauses, or of running beyond the short.
constexpr double kPauseNanosPerDoubling = 150e6;
constexpr double kShortRunNanos = 2e9;
constexpr double kRunNanosPerDoubling = 400e6;
// Any other young generation may grow by as much as its time in pauses so far would have faulted
// in.
constexpr double kNanosPerFreshByte = 0.25;
// A pause that copies objects which are about to die counts this many times more.
constexpr double kWeightOfWaste = 4;
constexpr double kEasyShare = 1.0 / 8;  // Of the goal.
constexpr uint32_t kEasyCollectionsBeforeShrinking = 8;
constexpr uint32_t kCollectionsHeld = 32;
constexpr size_t kLeastOldRoom = 16 * kMB;
constexpr size_t kAmpleOldRoom = 48 * kMB;
constexpr uint32_t kCollectionsBeforeOverheadError = 5;
constexpr size_t kBytesPerWorker = 512 * kKB;
// In a short program that is not in the cache, the compiler has the other processors. A helper that
// loses its own to it holds up the pause for a whole time slice.
constexpr size_t kFrugalBytesPerWorker = 12 * kMB;

// The room that leaves `free_percent` of the whole free.
size_t room_for(size_t live, uint64_t free_percent) {
  free_percent = std::min<uint64_t>(free_percent, 99);
  return live * free_percent / (100 - free_percent);
}

size_t least_room(size_t live) {
  return std::max(room_for(live, options().min_heap_free_ratio), kLeastOldRoom);
}

size_t most_room(size_t live) {
  return std::max({room_for(live, options().max_heap_free_ratio), kAmpleOldRoom, least_room(live)});
}

bool is_compiler_likely_busy() {
  constexpr double kBusyShare = 0.15;
  auto uptime = static_cast<double>(uptime_nanos());
  double busy_share = static_cast<double>(compilation_totals.nanos) / uptime;
  return busy_share > kBusyShare && uptime < kShortRunNanos;
}

// Of the time since `last_end`, which then moves on.
double share_of_time(Interval collection, int64_t& last_end) {
  int64_t period = collection.end - std::exchange(last_end, collection.end);
  return static_cast<double>(collection.length()) /
         static_cast<double>(std::max<int64_t>(period, 1));
}

}  // namespace

Goals Goals::from(const Options& options, const HeapSizes& sizes) {
  Goals goals{1.0 / static_cast<double>(options.gc_time_ratio + 1), INFINITY, sizes.is_frugal};
  if (!is_flag_given("GCTimeRatio", options)) {
    if (sizes.is_frugal) goals.time_share = kFrugalTimeShare;
    if (options.collector == Collector::kG1) goals.time_share = kG1TimeShare;
  }
  if (sizes.is_frugal || options.collector == Collector::kG1 ||
      is_flag_given("MaxGCPauseMillis", options)) {
    goals.pause_nanos = static_cast<double>(options.max_gc_pause_millis) * 1e6;
  }
  return goals;
}

void YoungSizer::record(Interval pause, size_t old_used, double share_dying) {
  weighted_pause_nanos_ +=
      static_cast<double>(pause.length()) * (1 + kWeightOfWaste * share_dying * share_dying);
  pause_nanos_.add(static_cast<double>(pause.length()));
  period_nanos_.add(static_cast<double>(pause.end - last_end_));
  double latest_share = share_of_time(pause, last_end_);
  double share = pause_nanos_.value() / period_nanos_.value();
  double goal = goals_.time_share;
  if (goals_.is_frugal) {
    goal *= std::max(
        1.0, 2.0 * static_cast<double>(size_) / static_cast<double>(kCheapYoung + old_used));
  }
  easy_streak_ = share < goal * kEasyShare ? easy_streak_ + 1 : 0;

  double factor = 1;
  // One pause that lost its processor stays in the average for long, and must count only once.
  if (share > goal && latest_share > goal) factor = share > 2 * goal ? 2 : 1.5;
  if (collections_held_ > 0) {
    collections_held_--;
    factor = 1;
  }
  if (easy_streak_ >= kEasyCollectionsBeforeShrinking) factor = 0.75;
  // At worst, a pause is proportional to the size.
  factor =
      std::min(factor, std::max(0.5, goals_.pause_nanos / static_cast<double>(pause.length())));
  if (factor > 1) {
    factor = std::clamp(earned_size(pause.end) / static_cast<double>(size_), 1.0, factor);
  }
  if (factor != 1) resize(static_cast<size_t>(static_cast<double>(size_) * factor));
}

double YoungSizer::earned_size(int64_t uptime) const {
  if (!goals_.is_frugal) {
    return static_cast<double>(initial_) + weighted_pause_nanos_ / kNanosPerFreshByte;
  }
  double long_run = std::max(0.0, static_cast<double>(uptime) - kShortRunNanos);
  double doublings =
      weighted_pause_nanos_ / kPauseNanosPerDoubling + long_run / kRunNanosPerDoubling;
  return static_cast<double>(initial_) * std::exp2(doublings);
}

void YoungSizer::resize(size_t size) {
  size_ = std::clamp(align_down(size, kSpaceAlignment), min_, max_);
  easy_streak_ = 0;
}

void YoungSizer::hold() { collections_held_ = kCollectionsHeld; }

void OldSizer::record(Interval collection, size_t live) {
  double share = share_of_time(collection, last_end_);
  if (share > goals_.time_share) return set_room(live, most_room(live));
  if (share < goals_.time_share * kEasyShare) return set_room(live, least_room(live));
  fit(live);
}

void OldSizer::fit(size_t live) {
  set_room(live, std::clamp(limit_ - std::min(limit_, live), least_room(live), most_room(live)));
}

void OldSizer::set_room(size_t live, size_t room) {
  limit_ = std::clamp(align_up(live + room, kSpaceAlignment), min_, max_);
}

bool OverheadLimit::is_exceeded_by(Interval collection, size_t free, size_t capacity) {
  bool is_futile =
      share_of_time(collection, last_end_) * 100 > static_cast<double>(options().gc_time_limit) &&
      free * 100 < capacity * options().gc_heap_free_limit;
  streak_ = is_futile ? streak_ + 1 : 0;
  if (streak_ < kCollectionsBeforeOverheadError) return false;
  streak_ = 0;
  return true;
}

// Memory, not processors, limits a large gang.
uint32_t max_worker_count() {
  if (options().parallel_gc_threads != 0) return options().parallel_gc_threads;
  static const uint32_t kProcessors = available_processors();
  return kProcessors <= 8 ? kProcessors : 8 + (kProcessors - 8) * 5 / 8;
}

uint32_t concurrent_worker_count() {
  if (options().concurrent_gc_threads != 0) return options().concurrent_gc_threads;
  return (max_worker_count() + 3) / 4;
}

uint32_t worker_count_for(size_t bytes_to_trace) {
  if (options().parallel_gc_threads != 0) return max_worker_count();
  bool is_sparing = options().collector == Collector::kDefault && is_compiler_likely_busy();
  size_t helpers = bytes_to_trace / (is_sparing ? kFrugalBytesPerWorker : kBytesPerWorker);
  return std::min<size_t>(max_worker_count(), 1 + helpers);
}

}  // namespace bromo::gc
