// What keeps a continuation on its carrier.
#pragma once

#include <cstdint>

#include "threads/mount.h"

namespace bromo {

// The values that Continuation.doYield returns.
enum class Pin : int32_t { kNone = 0, kCriticalSection = 2, kNativeFrame = 3, kMonitor = 4 };

// Of the innermost continuation, but without looking at its frames.
Pin pin_by_state(const Thread& thread);
// Whatever would stop the continuations from the innermost up to `last` from yielding.
Pin pin_up_to(const Thread& thread, const Mount& last);

}  // namespace bromo
