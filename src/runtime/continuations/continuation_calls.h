// What the stubs of Continuation.enterSpecial and Continuation.doYield call.
#pragma once

#include "runtime/continuations/frozen_form.h"
#include "runtime/continuations/pinning.h"

namespace bromo::runtime {

// The stub leaves the mount if this returns Pin::kNone. Any other result may come with an
// exception.
Pin yield(Thread& thread);
// For a new mount, with room made for its frames. Returns how the stub must go on into them.
Suspension resume(Thread& thread);
// For a new mount without that room.
void refuse_to_resume(Thread& thread);

}  // namespace bromo::runtime
