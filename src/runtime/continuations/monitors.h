// A virtual thread that must wait for a monitor unmounts, where the release allows that (JEP 491).
//
// Its Waiter stays in the monitor's queue. Waking it means handing it to the library's unblocker
// thread, which schedules it; it then takes up the operation again in `resume_waiter`. Each
// function that may unmount does not return when it does.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/continuations/unpacking.h"

namespace bromo {

// monitor::enter, for the thread's top frame, on a thread that runs a continuation.
void enter_monitor_or_unmount(Thread& thread, Handle<> object);
// For the builtin of Object.wait. Returns only if the thread is pinned, and has then done nothing.
void unmount_to_wait(Thread& thread, Handle<> object, int64_t millis);
// Returns once the thread has the monitor, perhaps with InterruptedException pending.
void resume_waiter(Thread& thread, const FrozenTop& top);

// Reaches no safepoint.
void wake_virtual_thread(Object* virtual_thread);
// Blocks until some virtual threads have been woken. One may be there twice.
std::vector<Handle<>> take_woken_virtual_threads(Thread& thread);

}  // namespace bromo
