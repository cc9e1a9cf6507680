// Moves frames from the heap back to the stack, a few at a time. Room is kept for all of them, so
// each goes straight to its final place, whether a return, an exception or a stack walk asks for
// it. Nothing here reaches a safepoint.
#pragma once

#include <cstddef>

#include "runtime/continuations/unpacking.h"
#include "threads/mount.h"

namespace bromo {

// The bytes that resuming needs below the mount, or zero if the stack is too short.
size_t room_to_resume(const Mount& mount);
// Restores the locks and the innermost frames, and makes those the thread's top frames. The
// caller's own frames must lie below that room.
FrozenTop thaw_top(Mount& mount);
// See thaw_more_frames.
void thaw_more(Mount& mount);

}  // namespace bromo
