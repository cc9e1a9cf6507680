// -XX:+VerifyContinuations.
#pragma once

#include "threads/mount.h"

namespace bromo {

// For a continuation whose frames are in the heap, and still on the stack too. Rebuilds them all,
// and checks that they and the locks are the same, and that every compiled one has its keeper.
void verify_frozen_frames(const Thread& thread);
// So that a frame that is used before it is thawed does not work by luck.
void poison_gap(const Mount& mount);

}  // namespace bromo
