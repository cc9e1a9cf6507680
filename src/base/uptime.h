// How long the VM has been running.
#pragma once

#include <cstdint>

#include "base/os.h"

namespace bromo {

// The clock starts at the first call, which the parsing of options makes.
inline int64_t uptime_nanos() {
  static const int64_t kStart = os::monotonic_nanos();
  return os::monotonic_nanos() - kStart;
}

}  // namespace bromo
