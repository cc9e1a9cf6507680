#include "gc/collectors/pause_record.h"

#include <sys/resource.h>

#include <atomic>
#include <utility>

#include "base/log.h"
#include "base/uptime.h"
#include "gc/collectors/garbage_collector.h"
#include "gc/statistics.h"
#include "gc/verifier.h"
#include "model/class_storage.h"
#include "threads/agent_events.h"

namespace bromo::gc {
namespace {

double millis(int64_t nanos) { return static_cast<double>(nanos) / 1e6; }

uint64_t total(const PoolUsages& usages, uint64_t MemoryUsage::* part) {
  uint64_t sum = 0;
  for (const MemoryUsage& usage : usages) sum += usage.*part;
  return sum;
}

}  // namespace

std::string_view name_of(GcCause cause) {
  switch (cause) {
    case GcCause::kAllocationFailure:
      if (heap::collector() == Collector::kG1) return "G1 Evacuation Pause";
      return "Allocation Failure";
    case GcCause::kSystemGc:
      return "System.gc()";
    case GcCause::kMetadataThreshold:
      return "Metadata GC Threshold";
    case GcCause::kInspection:
      return "Heap Inspection Initiated GC";
    case GcCause::kStress:
      return "ScavengeAlot";
    case GcCause::kMetadataExhausted:
      return "Metadata GC Clear Soft References";
    case GcCause::kDiagnosticCommand:
      return "Diagnostic Command";
    case GcCause::kIdle:
      return "Ergonomics";
    case GcCause::kRemark:
      return "CMS Final Remark";
    case GcCause::kCompaction:
      return "G1 Compaction Pause";
    case GcCause::kHumongousAllocation:
      return "G1 Humongous Allocation";
  }
  BROMO_UNREACHABLE();
}

uint32_t next_gc_id() {
  static constinit std::atomic<uint32_t> next = 0;
  return next++;
}

PauseRecord::CpuTimes PauseRecord::CpuTimes::now() {
  rusage usage{};
  if (is_logged(LogTag::kGcCpu)) getrusage(RUSAGE_SELF, &usage);
  auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {seconds(usage.ru_utime), seconds(usage.ru_stime)};
}

PauseRecord::PauseRecord(const WorldStopped& pause, const Kind& kind, uint32_t worker_count,
                         uint32_t id)
    : pause_(pause), kind_(kind), id_(id) {
  if (options().verify_heap) verify_heap(pause, "before");
  if (agent_events != nullptr) agent_events->collection_started();
  record_.start_nanos = phase_start_ = uptime_nanos();
  record_.worker_count = worker_count;
  record_.before = the_collector->pool_usages();
  note_peak_usage(record_.before);
  cpu_at_start_ = CpuTimes::now();
  if (is_logged(LogTag::kGcMetaspace)) metaspace_at_start_ = metaspace_usage().used;
  if (is_logged(LogTag::kGcStart)) log(LogTag::kGcStart, "{}", title());
}

PauseRecord::~PauseRecord() {
  advance_soft_reference_clock();
  record_.after = the_collector->pool_usages();
  record_.end_nanos = uptime_nanos();
  log_end();
  if (kind_.collector) {
    record_.collector = *kind_.collector;
    record_.action = record_.collector == kYoungCollector ? "end of minor GC" : "end of major GC";
    record_.cause = name_of(kind_.cause.value_or(GcCause::kRemark));
    note_collection(record_);
  }
  note_pause({.title = kind_.title,
              .record = record_,
              .phases = std::move(phases_),
              .survival = survival_});
  if (options().verify_heap) verify_heap(pause_, "after");
  if (agent_events != nullptr) agent_events->collection_finished();
}

Interval PauseRecord::so_far() const { return {record_.start_nanos, uptime_nanos()}; }

void PauseRecord::end_phase(std::string_view name) {
  int64_t now = uptime_nanos();
  phases_.push_back({name, now - std::exchange(phase_start_, now)});
  log(LogTag::kGcPhases, "GC({}) {} {:.3f}ms", id_, name, millis(phases_.back().nanos));
}

void PauseRecord::note_survival(const EvacuationResult& result, uint32_t tenuring_threshold) {
  survival_ = {result.ages, result.promoted_bytes, tenuring_threshold, result.has_failed()};
}

std::string PauseRecord::title() const {
  std::string title = fmt::format("GC({}) Pause {}", id_, kind_.title);
  return kind_.cause ? fmt::format("{} ({})", title, name_of(*kind_.cause)) : title;
}

void PauseRecord::log_end() const {
  if (kind_.cause && is_logged(LogTag::kGcHeap)) {
    the_collector->log_pools(id_, record_.before, record_.after);
  }
  if (kind_.cause && is_logged(LogTag::kGcMetaspace)) {
    MetaspaceUsage metaspace = metaspace_usage();
    log(LogTag::kGcMetaspace, "GC({}) Metaspace: {}K->{}K({}K)", id_, metaspace_at_start_ / kKB,
        metaspace.used / kKB, metaspace.committed / kKB);
  }
  double length = millis(record_.end_nanos - record_.start_nanos);
  if (is_logged(LogTag::kGc)) {
    log(LogTag::kGc, "{} {}M->{}M({}M) {:.3f}ms", title(),
        total(record_.before, &MemoryUsage::used) / kMB,
        total(record_.after, &MemoryUsage::used) / kMB,
        total(record_.after, &MemoryUsage::committed) / kMB, length);
  }
  CpuTimes cpu = CpuTimes::now();
  log(LogTag::kGcCpu, "GC({}) User={:.2f}s Sys={:.2f}s Real={:.2f}s", id_,
      cpu.user - cpu_at_start_.user, cpu.system - cpu_at_start_.system, length / 1000);
}

}  // namespace bromo::gc
