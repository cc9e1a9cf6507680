// How long the VM has been running.
#pragma once

#include <cstdint>

#include "base/os.h"

namespace bromo {

inline constexpr int64_t kNanosPerMilli = 1'000'000;
inline constexpr int64_t kNanosPerSecond = 1'000'000'000;

inline double to_seconds(int64_t nanos) { return static_cast<double>(nanos) / kNanosPerSecond; }

// The clock starts at the first call, which the parsing of options makes.
inline int64_t uptime_nanos() {
  static const int64_t kStart = os::monotonic_nanos();
  return os::monotonic_nanos() - kStart;
}

}  // namespace bromo
