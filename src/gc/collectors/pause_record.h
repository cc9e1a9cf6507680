// What surrounds the work of every pause: the log, the statistics and the verifier.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gc/collectors/policy.h"
#include "gc/memory_pools.h"
#include "gc/tracing/evacuation.h"
#include "threads/safepoint.h"

namespace bromo::gc {

std::string_view name_of(GcCause cause);
uint32_t next_gc_id();

class PauseRecord {
 public:
  struct Kind {
    std::string_view title;           // What follows "Pause" in the log.
    std::optional<size_t> collector;  // The bean that counts it.
    std::optional<GcCause> cause;
  };

  PauseRecord(const WorldStopped& pause, const Kind& kind, uint32_t worker_count,
              uint32_t id = next_gc_id());
  ~PauseRecord();
  PauseRecord(const PauseRecord&) = delete;
  PauseRecord& operator=(const PauseRecord&) = delete;

  uint32_t id() const { return id_; }
  Interval so_far() const;
  // Logs the time since the previous phase ended.
  void end_phase(std::string_view name);
  void note_survival(const EvacuationResult& result, uint32_t tenuring_threshold);

 private:
  struct CpuTimes {
    static CpuTimes now();

    double user = 0, system = 0;
  };

  std::string title() const;
  void log_end() const;

  const WorldStopped& pause_;
  Kind kind_;
  uint32_t id_;
  CollectionRecord record_;
  std::vector<Pause::Phase> phases_;
  Survival survival_;
  int64_t phase_start_;
  CpuTimes cpu_at_start_;
  size_t metaspace_at_start_ = 0;
};

}  // namespace bromo::gc
