// What jdk.internal.perf.Perf needs of the `service` layer.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Makes this process's file of counters now, for a tool that looks at its own VM. `vm` sets it.
inline constinit void (*publish_own_counters)(Thread& thread) = nullptr;

}  // namespace bromo
