// The full fence that a thread needs between saying that it runs and looking for a pause (see
// safepoint.cc). It is most of the cost of a short native call. So once a program has shown that it
// makes many, threads stop fencing, and each pause has the kernel fence them all instead.
#pragma once

#include <atomic>

namespace bromo::pause_fence {

// Generated code reads it. It is set during a pause, and never cleared.
extern std::atomic<bool> is_left_to_pauses;

// A thread has just paid for a fence of its own.
void count_fence();
// Starts the change, in the background, unless that was tried before.
void switch_soon();
// For whoever is stopping the world, between asking the threads and looking at them. It does
// nothing before the change.
void fence_threads();

}  // namespace bromo::pause_fence
