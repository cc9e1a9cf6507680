// The volume of class loading so far, for jstat.
#pragma once

#include <atomic>
#include <cstdint>

namespace bromo {

struct LoadingTotals {
  std::atomic<uint64_t> loaded_bytes = 0, unloaded_bytes = 0;  // Of shapes.
  std::atomic<int64_t> nanos = 0;                              // Spent making classes from shapes.
};

inline constinit LoadingTotals loading_totals;

}  // namespace bromo
