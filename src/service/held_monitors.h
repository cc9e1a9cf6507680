// Which frame entered each of a thread's monitors.
#pragma once

#include <vector>

#include "service/thread_snapshot.h"
#include "threads/thread.h"

namespace bromo {

// `owner` is stopped, or is `thread`. The monitor that it waits on is not held, and is left out.
std::vector<HeldMonitor> held_monitors(Thread& thread, const Thread& owner, size_t max_depth);

}  // namespace bromo
