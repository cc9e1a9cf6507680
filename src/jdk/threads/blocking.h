// The waits that an interrupt ends: sleeping, waiting on a monitor, and parking.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo {

// Keeps the sign.
int64_t saturated_nanos(int64_t millis);

Result<void> sleep_for(Thread& thread, int64_t nanos);
Result<void> wait_on(Thread& thread, Handle<> object, int64_t millis);
Result<void> require_monitor(Thread& thread, Handle<> object);

// Unsafe.park and Unsafe.unpark. Unlike the others, a park throws nothing when it is interrupted.
void park(Thread& thread, bool is_absolute, int64_t time);
void unpark(Object* thread_object);

// Ends any of these waits if the thread has a reason to stop waiting.
void wake(Thread& target);
bool has_reason_to_wake(Thread& thread);

// In a pause. The target throws `exception` at its next poll. As on HotSpot, a platform thread is
// also interrupted, so code that swallows the exception still cannot block.
void stop_thread(Thread& target, Object* exception);

}  // namespace bromo
