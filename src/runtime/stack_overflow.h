// Decides what happens when a thread reaches its stack limit.
//
// The JDK marks the methods of its locks @ReservedStackAccess (JEP 270), because an overflow in the
// middle of one leaves the lock broken. Beneath such a method the limit is lowered once. Until it
// has returned every poll fails, and the first one after that puts the limit back.
#pragma once

#include <cstddef>

#include "threads/thread.h"

namespace bromo {

// For a thread that has called the runtime, and wants `bytes` below its innermost frame.
Result<void> require_stack(Thread& thread, size_t bytes);

}  // namespace bromo
