// The threads that help with a collection. They start when they are first needed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/function_ref.h"

namespace bromo::gc {

// Runs `job(0)` on the calling thread, and `job(1)` to `job(count - 1)` on helpers. A helper that
// has not started by the time `job(0)` returns is left out, so a busy machine never holds up a
// pause: the job must be one that any subset of the workers completes. One caller at a time.
void run_in_parallel(uint32_t count, FunctionRef<void(uint32_t worker)> job);

// For a worker that waits for another: spins at first, and then takes short naps.
void back_off(uint32_t& attempts);

// Hands out the numbers below a count, each to one worker.
class TaskCounter {
 public:
  explicit TaskCounter(size_t count) : count_(count) {}

  bool claim(size_t& task) { return (task = next_.fetch_add(1)) < count_; }

 private:
  const size_t count_;
  std::atomic<size_t> next_ = 0;
};

}  // namespace bromo::gc
