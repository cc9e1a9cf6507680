// The VM's start and end, as the JDK sees them.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo {

// Takes the class library through its three phases, on the main thread.
Result<void> boot_class_library(Thread& thread);
// DestroyJavaVM: waits for the other non-daemon threads, runs the shutdown hooks, and stops the
// rest.
void shut_down(Thread& thread);
// Runtime.halt.
[[noreturn]] void halt(Thread& thread, int32_t status);

// Runs before either of those two ends the VM. `vm` sets it.
extern void (*before_exit)();

struct StartTimes {
  int64_t start_wall_millis, start_monotonic_nanos, booted_wall_millis;
};
const StartTimes& start_times();

}  // namespace bromo
