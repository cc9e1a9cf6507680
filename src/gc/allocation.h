// Thread-local allocation buffers, and the slow path behind them (heap::allocate).
#pragma once

#include <cstddef>

#include "threads/thread.h"

namespace bromo::gc {

// Also how far ahead of its allocations generated code prefetches.
inline constexpr size_t kLargestBufferSize = 32 * kKB;

// The thread must be the caller, or stopped.
void retire_allocation_buffer(Thread& thread);

}  // namespace bromo::gc
