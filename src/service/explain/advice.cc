// Each rule looks at the pauses, and has something to say or not.
#include "service/explain/advice.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/uptime.h"
#include "service/explain/quantities.h"

namespace bromo {
namespace {

using Pauses = std::span<const Pause>;
using Verdict = std::optional<Advice>;

constexpr int kFewPauses = 3;  // Less than this is no pattern.
constexpr uint64_t kFullHeapPercent = 80;
constexpr uint64_t kFullSurvivorPercent = 90;
constexpr int64_t kBusyPercent = 10;

bool is_young(const Pause& pause) { return pause.title.starts_with("Young"); }
bool is_full(const Pause& pause) { return pause.title == "Full"; }

int count_full(Pauses pauses, std::string_view cause) {
  return static_cast<int>(std::ranges::count_if(pauses, [&](const Pause& pause) {
    return is_full(pause) && pause.record.cause.starts_with(cause);
  }));
}

uint64_t freed_from_old(const Pause& pause) {
  const uint64_t before = pause.record.before[kOldPool].used;
  return before - std::min(before, pause.record.after[kOldPool].used);
}

Verdict heap_is_full(uint64_t live_bytes, uint64_t max_heap) {
  if (live_bytes * 100 < max_heap * kFullHeapPercent) return {};
  return Advice{fmt::format("Live objects take {} of at most {}.", describe_bytes(live_bytes),
                            describe_bytes(max_heap)),
                "Unless the largest holder is a leak, raise -Xmx."};
}

Verdict survivors_overflow(Pauses pauses) {
  const auto overflows = std::ranges::count_if(pauses, [](const Pause& pause) {
    const MemoryUsage& survivors = pause.record.after[kSurvivorPool];
    return is_young(pause) && pause.survival.promoted_bytes > survivors.committed / 4 &&
           survivors.used * 100 >= survivors.committed * kFullSurvivorPercent;
  });
  const auto young = std::ranges::count_if(pauses, is_young);
  if (overflows < kFewPauses || overflows * 2 < young) return {};
  return Advice{fmt::format("Survivor overflow: survivor space filled up in {} of {} young "
                            "collections, and the rest was promoted at once.",
                            overflows, young),
                "Lower -XX:SurvivorRatio, or raise -Xmn."};
}

Verdict promotion_is_premature(Pauses pauses) {
  uint64_t promoted = 0, died_old = 0, allocated = 0;
  for (const Pause& pause : pauses) {
    promoted += pause.survival.promoted_bytes;
    died_old += freed_from_old(pause);
    allocated += pause.record.before[kEdenPool].used;
  }
  const auto reclaims = std::ranges::count_if(pauses, freed_from_old);
  if (reclaims < kFewPauses || died_old * 2 < promoted || promoted * 10 < allocated) return {};
  const bool is_age_limited = options().max_tenuring_threshold < Options().max_tenuring_threshold;
  return Advice{fmt::format("Premature promotion: {} was promoted, and {} then died in the old "
                            "generation.",
                            describe_bytes(promoted), describe_bytes(died_old)),
                is_age_limited ? "Raise -XX:MaxTenuringThreshold, or -Xmn."
                               : "Raise -Xmn, so that objects have time to die young."};
}

Verdict promotion_fails(Pauses pauses) {
  const auto failures =
      std::ranges::count_if(pauses, [](const Pause& pause) { return pause.survival.has_failed; });
  if (failures < kFewPauses) return {};
  return Advice{fmt::format("{} young collections found no room in the old generation.", failures),
                "Raise -Xmx, or lower -Xmn."};
}

Verdict program_collects(Pauses pauses) {
  const int count = count_full(pauses, "System.gc()");
  if (count < kFewPauses) return {};
  return Advice{fmt::format("System.gc() caused {} full collections.", count),
                "Remove the calls, or try -XX:+DisableExplicitGC."};
}

Verdict metaspace_collects(Pauses pauses) {
  const int count = count_full(pauses, "Metadata");
  if (count < kFewPauses) return {};
  return Advice{fmt::format("Class loading caused {} full collections.", count),
                "Unless class loaders leak, raise -XX:MetaspaceSize."};
}

Verdict pauses_take_long(Pauses pauses) {
  if (pauses.size() < kFewPauses) return {};
  int64_t paused = 0;
  for (const Pause& pause : pauses) paused += pause.record.end_nanos - pause.record.start_nanos;
  const int64_t percent = paused * 100 / (uptime_nanos() - pauses.front().record.start_nanos);
  if (percent < kBusyPercent) return {};
  const int full = count_full(pauses, "Allocation Failure") + count_full(pauses, "G1 Compaction");
  return Advice{fmt::format("Pauses take {}% of the time; {} of the last {} were full collections "
                            "for lack of room.",
                            percent, full, pauses.size()),
                full >= kFewPauses ? "Raise -Xms and -Xmx." : "Raise -Xmn."};
}

}  // namespace

std::vector<Advice> advise(std::span<const Pause> pauses, uint64_t live_bytes, uint64_t max_heap) {
  std::vector<Advice> advice;
  for (const Verdict& verdict :
       {heap_is_full(live_bytes, max_heap), survivors_overflow(pauses),
        promotion_is_premature(pauses), promotion_fails(pauses), program_collects(pauses),
        metaspace_collects(pauses), pauses_take_long(pauses)}) {
    if (verdict) advice.push_back(*verdict);
  }
  return advice;
}

}  // namespace bromo
