// The volume of class loading so far, for jstat.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "base/os.h"

namespace bromo {

struct LoadingStep {
  std::atomic<uint64_t> count = 0;
  std::atomic<int64_t> nanos = 0;  // Without the steps that it led to.
};

struct LoadingTotals {
  std::atomic<uint64_t> loaded_bytes = 0, unloaded_bytes = 0;  // Of shapes.
  LoadingStep parsing, building, verifying, preparing, initializing;
  // Set once a tool could read the times, so that start-up need not look at the clock.
  std::atomic<bool> is_timed = false;
};

inline constinit LoadingTotals loading_totals;

// Counts one step, and the time until it is destroyed.
class LoadingTimer {
 public:
  explicit LoadingTimer(LoadingStep& step) : step_(step) {
    step.count.fetch_add(1, std::memory_order_relaxed);
    if (!loading_totals.is_timed.load(std::memory_order_relaxed)) return;
    outer_ = std::exchange(innermost, this);
    start_ = os::monotonic_nanos();
  }
  ~LoadingTimer() {
    if (start_ == 0) return;
    const int64_t elapsed = os::monotonic_nanos() - start_;
    step_.nanos += elapsed - inner_nanos_;
    innermost = outer_;
    if (outer_ != nullptr) outer_->inner_nanos_ += elapsed;
  }
  LoadingTimer(const LoadingTimer&) = delete;
  LoadingTimer& operator=(const LoadingTimer&) = delete;

 private:
  static inline thread_local LoadingTimer* innermost = nullptr;

  LoadingStep& step_;
  LoadingTimer* outer_ = nullptr;
  int64_t start_ = 0, inner_nanos_ = 0;
};

}  // namespace bromo
