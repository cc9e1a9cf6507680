// The usual yield and resumption: of frames at known sites, with no monitor, no agent and a chunk
// that has room. They move straight between the stack and the chunk, in the same frozen form.
//
// Each of these either does all the work, or changes nothing and returns false. Neither reaches a
// safepoint.
#pragma once

#include "threads/thread.h"

namespace bromo {

// In place of a Freezer for Suspension::kYield.
bool try_quick_freeze(Thread& thread);
// In place of thaw_top, and of telling the thread's observers.
bool try_quick_thaw(Thread& thread);

}  // namespace bromo
