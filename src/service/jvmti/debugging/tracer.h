// Follows threads instruction by instruction, for the events and requests that need it.
//
// The interpreter calls the tracer only in a *watched* method or on a *traced* thread (see
// runtime/stepping.h). Breakpoints, frame pops and deferred writes watch one method. Stepping,
// method events and field watches trace a thread. All other code stays compiled.
#pragma once

#include "service/jvmti/core/environment.h"
#include "service/jvmti/core/events.h"
#include "threads/frame.h"
#include "threads/safepoint.h"

namespace bromo::jvmti {

// The events whose enabling may change whether a thread is traced.
inline constexpr EventSet kTracedEvents =
    bit_of(JVMTI_EVENT_SINGLE_STEP) | bit_of(JVMTI_EVENT_METHOD_ENTRY) |
    bit_of(JVMTI_EVENT_METHOD_EXIT) | bit_of(JVMTI_EVENT_FIELD_ACCESS) |
    bit_of(JVMTI_EVENT_FIELD_MODIFICATION);

// After any change to a thread's events, requests or suspension, or to the field watches.
void update_tracing(const WorldStopped& pause, Thread& thread);
void update_all_tracing(const WorldStopped& pause);
// For a thread that is starting.
void update_own_tracing(Thread& thread);
// For the caller, once it stands for another thread. See core/subjects.h.
void update_tracing_after_switch(Thread& thread);

// Undone by release_to_compiler.
void watch_method(const WorldStopped& pause, Method& method);

// These are AgentEvents' `calling` and `native_returning`.
void on_call(Thread& thread, Method& method);
uint64_t on_native_return(Thread& thread, uint64_t result);

// Posts MethodExit and FramePop for the thread's top activation.
void report_exit(Thread& thread, EventValue result, bool is_by_exception);
// Drops the requests about it without an event.
void forget_top_frame(Thread& thread);

}  // namespace bromo::jvmti
