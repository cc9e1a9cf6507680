// The pools, the regions and the recent pauses.
#include "base/launch/command_line.h"
#include "base/uptime.h"
#include "service/inspect/views.h"
#include "service/management/pools.h"

namespace bromo::inspector {
namespace {

double to_millis(int64_t nanos) { return static_cast<double>(nanos) / kNanosPerMilli; }

JsonArray used_bytes(const PoolUsages& usages) {
  JsonArray sizes;
  for (const MemoryUsage& usage : usages) sizes.add(usage.used);
  return sizes;
}

JsonObject describe_pause(const Pause& pause) {
  JsonArray phases, ages;
  for (const auto& [name, nanos] : pause.phases) {
    phases.add(JsonObject().add("name", name).add("millis", to_millis(nanos)));
  }
  for (const size_t bytes : pause.survival.bytes_by_age) ages.add(bytes);
  return JsonObject()
      .add("number", pause.number)
      .add("title", pause.title)
      .add("cause", pause.record.cause)
      .add("start", to_millis(pause.record.start_nanos))
      .add("millis", to_millis(pause.record.end_nanos - pause.record.start_nanos))
      .add("before", used_bytes(pause.record.before))
      .add("after", used_bytes(pause.record.after))
      .add("phases", phases)
      .add("ages", ages)
      .add("promoted", pause.survival.promoted_bytes)
      .add("threshold", pause.survival.tenuring_threshold);
}

}  // namespace

JsonObject heap_view(uint64_t last_seen_pause) {
  JsonArray pools, pauses;
  for (size_t pool = 0; pool < management::kPoolCount; pool++) {
    const PoolStatus status = management::status_of_pool(pool);
    pools.add(JsonObject()
                  .add("name", status.name)
                  .add("used", status.usage.used)
                  .add("committed", status.usage.committed));
  }
  for (const Pause& pause : heap::recent_pauses()) {
    if (pause.number > last_seen_pause) pauses.add(describe_pause(pause));
  }
  return JsonObject()
      .add("command", given_property("sun.java.command"))
      .add("uptime", to_millis(uptime_nanos()))
      .add("collectors", fmt::format("{} + {}", management::manager_name(kYoungCollector),
                                     management::manager_name(kOldCollector)))
      .add("max", heap::usage().max)
      .add("pools", pools)
      .add("regions", heap::region_map())
      .add("pauses", pauses);
}

}  // namespace bromo::inspector
