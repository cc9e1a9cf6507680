// Thread-local allocation buffers, and the slow path behind them (heap::allocate).
#pragma once

#include "threads/thread.h"

namespace bromo::gc {

// The thread must be the caller, or stopped.
void retire_allocation_buffer(Thread& thread);

}  // namespace bromo::gc
