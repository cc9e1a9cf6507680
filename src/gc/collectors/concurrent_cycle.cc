#include "gc/collectors/concurrent_cycle.h"

#include "base/uptime.h"
#include "threads/safepoint.h"

namespace bromo::gc {

bool ConcurrentCycle::prepare() {
  if (!has_thread_) {
    has_thread_ = start_vm_thread(thread_name_, [this](Thread& thread) { serve(thread); });
  }
  return has_thread_;
}

void ConcurrentCycle::begin(uint32_t gc_id) {
  id_ = gc_id;
  start_nanos_ = uptime_nanos();
  is_aborted_ = false;
  transition();
}

void ConcurrentCycle::transition() {
  transitions_++;
  os::futex_wake(transitions_);
}

void ConcurrentCycle::wait_for_transition(Thread& thread, uint32_t seen) {
  SafeScope safe(thread);
  while (transitions_.load() == seen) os::futex_wait(transitions_, seen);
}

void ConcurrentCycle::wait_until_inactive(Thread& thread) {
  uint32_t seen = transitions_.load();
  if (seen % 2 == 1) wait_for_transition(thread, seen);
}

void ConcurrentCycle::serve(Thread& thread) {
  LogTag cycle_tag = phase_tag_ == LogTag::kGc ? LogTag::kGcMarking : LogTag::kGc;
  for (uint32_t seen = 0;; seen += 2) {
    wait_for_transition(thread, seen);
    log(cycle_tag, "GC({}) Concurrent Mark Cycle", id_);
    run_(thread);
    if (is_aborted_) log(LogTag::kGcMarking, "GC({}) Concurrent Mark Abort", id_);
    log(cycle_tag, "GC({}) Concurrent Mark Cycle {:.3f}ms", id_,
        static_cast<double>(so_far().length()) / 1e6);
    transition();
  }
}

Interval ConcurrentCycle::so_far() const { return {start_nanos_, uptime_nanos()}; }

bool ConcurrentCycle::run_phase(Thread& thread, std::string_view name, FunctionRef<bool()> step) {
  int64_t start = uptime_nanos();
  log(phase_tag_, "GC({}) {}", id_, name);
  do {
    thread.poll();
    if (is_aborted_) return false;
  } while (step());
  log(phase_tag_, "GC({}) {} {:.3f}ms", id_, name,
      static_cast<double>(uptime_nanos() - start) / 1e6);
  return true;
}

}  // namespace bromo::gc
