// The thread that does CMS's or G1's work while the program runs.
//
// It counts as a running thread and polls for safepoints like any other, so it never overlaps a
// pause and shares the collector's state without locks. A full collection aborts the cycle, which
// the thread learns when it next polls: it must then touch nothing more of that cycle.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/function_ref.h"
#include "base/log.h"
#include "gc/collectors/policy.h"
#include "threads/thread.h"

namespace bromo::gc {

class ConcurrentCycle {
 public:
  // `run` is the part of a cycle that follows its first pause. Of the tags `gc` and
  // `gc,marking`, one logs its phases and the other the cycle as a whole.
  ConcurrentCycle(const char* thread_name, LogTag phase_tag, std::function<void(Thread&)> run)
      : thread_name_(thread_name), phase_tag_(phase_tag), run_(std::move(run)) {}

  // An aborted cycle is active until its thread has noticed.
  bool is_active() const { return transitions_.load() % 2 == 1; }
  void wait_until_inactive(Thread& thread);

  // In a pause. `prepare` is false if the system cannot start the thread.
  bool prepare();
  void begin(uint32_t gc_id);
  void abort() { is_aborted_ = true; }

  // The rest is for `run`.
  uint32_t id() const { return id_; }
  Interval so_far() const;
  bool is_aborted() const { return is_aborted_; }
  // Repeats `step` until it returns false, with a poll before each. False if the cycle is aborted.
  bool run_phase(Thread& thread, std::string_view name, FunctionRef<bool()> step);

 private:
  void serve(Thread& thread);
  void wait_for_transition(Thread& thread, uint32_t seen);
  void transition();

  const char* thread_name_;
  LogTag phase_tag_;
  std::function<void(Thread&)> run_;
  bool has_thread_ = false;
  std::atomic<uint32_t> transitions_ = 0;
  bool is_aborted_ = false;
  uint32_t id_ = 0;
  int64_t start_nanos_ = 0;
};

}  // namespace bromo::gc
