// The counters that jps, jstat and VisualVM read.
#pragma once

namespace bromo {

// Starts a thread that publishes them. It waits a moment first, so a short program makes no file.
void start_counters();
void remove_counters();

}  // namespace bromo
