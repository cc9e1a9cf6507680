// Thread-local allocation buffers, and the slow path behind them (heap::allocate).
#pragma once

#include <cstddef>

#include "threads/thread.h"

namespace bromo::gc {

// Also how far ahead of its allocations generated code prefetches.
inline constexpr size_t kLargestBufferSize = 32 * kKB;

// The thread must be the caller, or stopped.
void retire_allocation_buffer(Thread& thread);
// Gives up all but the next `size` bytes of the caller's buffer.
void shorten_allocation_buffer(Thread& thread, size_t size);

}  // namespace bromo::gc
