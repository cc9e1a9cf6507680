// Notices that the program has gone idle with more heap than it started with.
#pragma once

#include <cstdint>

namespace bromo::gc {

class IdleWatch {
 public:
  static constexpr int64_t kPeriodNanos = 4'000'000'000;

  // Asked about once a period. True if the process has hardly run since the last time, and the heap
  // has been collected since this last said so.
  bool is_time_to_shrink();

 private:
  int64_t last_nanos_ = 0, last_cpu_nanos_ = 0;
  uint64_t collections_at_shrinking_ = 0;
};

}  // namespace bromo::gc
