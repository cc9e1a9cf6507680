// What the compilers have done so far, for CompilationMXBean and jstat.
#pragma once

#include <atomic>
#include <cstdint>

namespace bromo {

struct CompilationTotals {
  std::atomic<uint64_t> compiled = 0, failed = 0, invalidated = 0;
  std::atomic<int64_t> nanos = 0;
};

inline constinit CompilationTotals compilation_totals;

}  // namespace bromo
