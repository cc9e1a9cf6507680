// The fields of java.lang.VirtualThread and jdk.internal.vm.Continuation that the VM shares with
// the library. Nothing here reaches a safepoint.
#pragma once

#include <cstdint>
#include <span>

#include "threads/thread.h"

namespace bromo {

namespace virtual_thread {

// Their numbers change between updates of the JDK, so they are read from the class by name.
enum class State : uint8_t {
  kNew,
  kRunning,
  kParked,
  kTimedParked,
  kBlocking,
  kBlocked,
  kWaiting,
  kWait,
  kTimedWaiting,
  kTimedWait,
  kTerminated,
};

bool is_virtual(const Object* thread_object);
Object* continuation(Object* virtual_thread);
Object* carrier(Object* virtual_thread);  // Set from just before it is mounted until just after.

bool is_in(Object* virtual_thread, State state);
void set_state(Object* virtual_thread, State state);
// Of one that is not mounted. A mounted one has its carrier's.
ThreadStatus status(Object* virtual_thread);

// The VM's part in the library's protocol for monitors.
void begin_wait(Object* virtual_thread, int64_t millis);
void note_notified(Object* virtual_thread);
// Links them for the unblocker thread, each once, and returns the first.
Object* link_for_unblocking(std::span<const Handle<>> virtual_threads);

}  // namespace virtual_thread

namespace continuation {

Object* scope(Object* continuation);
Object* parent(Object* continuation);
// The one that yielded, of those that are nested in a continuation that is not running.
Object* innermost(Object* continuation);

}  // namespace continuation
}  // namespace bromo
