// The counters that jps, jstat and VisualVM read.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Starts a thread that publishes them, unless they are turned off.
void start_counters();
// Brings the file up to date, and makes it if need be.
void publish_counters(Thread& thread);
void remove_counters();

}  // namespace bromo
