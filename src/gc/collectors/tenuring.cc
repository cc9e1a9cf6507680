#include "gc/collectors/tenuring.h"

#include <algorithm>

#include "base/launch/flags.h"
#include "base/log.h"

namespace bromo::gc {
namespace {

constexpr double kFewSurviveAgain = 0.5;
constexpr double kNearlyAllSurviveAgain = 0.9;
constexpr double kRoomMargin = 1.5;
// After this many collections, the survivors get another chance to show that they die young.
constexpr uint32_t kDirectPromotions = 8;

bool is_tuned_by_flags(const Options& options) {
  return options.new_size != 0 || !options.use_adaptive_size_policy ||
         is_flag_given("SurvivorRatio", options) || is_flag_given("TargetSurvivorRatio", options) ||
         is_flag_given("MaxTenuringThreshold", options);
}

uint32_t age_that_passes(size_t desired, const AgeTable& ages) {
  uint32_t age = 1;
  for (size_t total = 0; age <= kOldestAge && (total += ages[age]) <= desired;) age++;
  return age;
}

void log_ages(uint32_t gc_id, const AgeTable& ages, size_t desired, uint32_t threshold) {
  log<LogLevel::kDebug>(
      LogTag::kGcAge, "GC({}) Desired survivor size {} bytes, new threshold {} (max threshold {})",
      gc_id, desired, threshold, options().max_tenuring_threshold);
  log<LogLevel::kTrace>(LogTag::kGcAge, "GC({}) Age table with threshold {} (max threshold {})",
                        gc_id, threshold, options().max_tenuring_threshold);
  for (size_t age = 1, total = 0; age <= kOldestAge; age++) {
    if (ages[age] == 0) continue;
    log<LogLevel::kTrace>(LogTag::kGcAge, "GC({}) - age {:3}: {:10} bytes, {:10} total", gc_id, age,
                          ages[age], total += ages[age]);
  }
}

}  // namespace

Tenuring::Tenuring(const Options& options, bool may_adapt)
    : is_adaptive_(may_adapt && !is_tuned_by_flags(options)),
      threshold_(options.max_tenuring_threshold) {
  share_surviving_again_.add(kNearlyAllSurviveAgain);
}

size_t Tenuring::wanted_room() const {
  if (share_surviving_again_.value() >= kFewSurviveAgain) return 0;
  return static_cast<size_t>(survived_bytes_.value() * kRoomMargin);
}

void Tenuring::record(const EvacuationResult& result, Room room, uint32_t gc_id) {
  size_t desired = room.capacity * options().target_survivor_ratio / 100;
  threshold_ =
      std::min<uint32_t>(age_that_passes(desired, result.ages), options().max_tenuring_threshold);
  if (is_adaptive_) adapt(result, room);
  log_ages(gc_id, result.ages, desired, threshold_);
}

void Tenuring::adapt(const EvacuationResult& result, Room room) {
  size_t survived = result.promoted_bytes + result.survivor_bytes();
  survived_bytes_.add(static_cast<double>(survived));
  bool overflows = survived - result.bytes_surviving_again > room.capacity;
  if (!overflows) direct_promotions_left_ = 0;
  if (room.used_before != 0) {
    share_surviving_again_.add(static_cast<double>(result.bytes_surviving_again) /
                               static_cast<double>(room.used_before));
    if (overflows && share_surviving_again_.value() > kNearlyAllSurviveAgain) {
      direct_promotions_left_ = kDirectPromotions;
    }
  }
  if (direct_promotions_left_ == 0) return;
  direct_promotions_left_--;
  promote_all_next_time();
}

}  // namespace bromo::gc
