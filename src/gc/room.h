// Finds room in the heap for an object, and makes some if there is none.
#pragma once

#include <cstddef>

#include "base/function_ref.h"
#include "gc/memory/allocator.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo::gc {

// At least `size` bytes, not zeroed, for an instance of `cls`. A young chunk may be as large as
// `preferred_size` says, which is asked again after each collection. Empty if the heap is
// exhausted.
Chunk find_room(Thread& thread, const Class& cls, size_t size,
                FunctionRef<size_t()> preferred_size);

}  // namespace bromo::gc
