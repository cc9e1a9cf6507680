// A thread that has stopped before an interpreted instruction, as the stepper shows it.
#pragma once

#include "service/json.h"
#include "threads/thread.h"

namespace bromo::inspector {

// Its frames, and the innermost one's code, locals, operands and the objects that those point to.
// `thread` is the caller.
JsonObject describe_stopped_thread(const Thread& thread);

}  // namespace bromo::inspector
