// The events of an exception on its way: thrown, through each frame that it ends, and caught.
// These are AgentEvents' `throwing` and `unwinding`.
#pragma once

#include "threads/thread.h"

namespace bromo::jvmti {

void on_throw(Thread& thread);
void on_unwinding(Thread& thread);

}  // namespace bromo::jvmti
