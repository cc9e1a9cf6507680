// The decisions that every collector makes from what it has measured.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/collectors/heap_sizes.h"

namespace bromo::gc {

// An average in which recent samples count most.
class MovingAverage {
 public:
  void add(double sample) {
    value_ = has_sample_ ? value_ + kWeight * (sample - value_) : sample;
    has_sample_ = true;
  }
  double value() const { return value_; }

 private:
  static constexpr double kWeight = 0.4;

  double value_ = 0;
  bool has_sample_ = false;
};

// When something ran, in nanoseconds of uptime.
struct Interval {
  int64_t length() const { return end - start; }

  int64_t start, end;
};

struct Goals {
  static Goals from(const Options& options, const HeapSizes& sizes);

  double time_share;   // Of collecting, in all the time.
  double pause_nanos;  // Infinite if pauses do not matter.
  bool is_frugal;
};

// The young generation grows while collecting it takes too much of the time, and shrinks when that
// takes far less, or when a pause is too long.
class YoungSizer {
 public:
  YoungSizer(const Goals& goals, size_t min, size_t initial, size_t max)
      : goals_(goals), min_(min), initial_(initial), max_(max), size_(initial) {}

  size_t size() const { return size_; }
  // `share_dying` is how many of the survivors would have died in a larger generation.
  void record(Interval pause, size_t old_used, double share_dying = 0);
  void resize(size_t size);
  // Keeps it from growing for the next few collections.
  void hold();

 private:
  double earned_size(int64_t uptime) const;

  Goals goals_;
  size_t min_, initial_, max_, size_;
  int64_t last_end_ = 0;
  double weighted_pause_nanos_ = 0;
  MovingAverage pause_nanos_, period_nanos_;
  uint32_t easy_streak_ = 0, collections_held_ = 0;
};

// How much the old generation may hold before it is collected: what was live last time, and some
// room that is larger if collecting it takes too much of the time.
class OldSizer {
 public:
  OldSizer(const Goals& goals, size_t initial, size_t max)
      : goals_(goals), min_(initial), max_(max), limit_(initial) {}

  size_t limit() const { return limit_; }
  // For a collection that happened because the limit was reached.
  void record(Interval collection, size_t live);
  // For any other.
  void fit(size_t live);

 private:
  void set_room(size_t live, size_t room);

  Goals goals_;
  size_t min_, max_, limit_;
  int64_t last_end_ = 0;
};

// -XX:+UseGCOverheadLimit.
class OverheadLimit {
 public:
  // True after several full collections in a row that took nearly all the time and freed little.
  bool is_exceeded_by(Interval collection, size_t free, size_t capacity);

 private:
  int64_t last_end_ = 0;
  uint32_t streak_ = 0;
};

uint32_t max_worker_count();
uint32_t concurrent_worker_count();
// A helper that has little to do costs more than it saves.
uint32_t worker_count_for(size_t bytes_to_trace);

}  // namespace bromo::gc
