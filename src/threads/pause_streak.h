// Keeps pauses that come back to back from starving the threads that they stop.
//
// A thread takes tens of microseconds to wake after a pause, and one that calls System.gc in a loop
// asks for the next much sooner. So a streak of pauses that has held others up for long is followed
// by a break. A few short pauses in a row wait for nothing.
#pragma once

#include <cstdint>

#include "base/os.h"

namespace bromo {

// Times are those of os::monotonic_nanos. Not thread-safe.
class PauseStreak {
 public:
  // A pause that begins sooner than this after another belongs to its streak.
  static constexpr int64_t kShortGapNanos = 100'000;
  static constexpr int64_t kLongStreakNanos = 4'000'000;
  static constexpr int64_t kBreakNanos = 1'000'000;

  // When a pause that is wanted now may begin. Empty for at once.
  os::Deadline end_of_break(int64_t now) const {
    bool is_long = last_end_ - start_ >= kLongStreakNanos;
    if (!is_long || !has_held_up_threads_ || !goes_on_at(now)) return {};
    return last_end_ + kBreakNanos;
  }

  void begin_pause(int64_t now) {
    if (!goes_on_at(now)) start_ = now;
  }
  void end_pause(int64_t now, bool has_held_up_threads) {
    last_end_ = now;
    has_held_up_threads_ = has_held_up_threads;
  }

 private:
  bool goes_on_at(int64_t now) const { return now - last_end_ < kShortGapNanos; }

  int64_t start_ = 0, last_end_ = 0;
  bool has_held_up_threads_ = false;
};

}  // namespace bromo
