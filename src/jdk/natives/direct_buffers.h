// java.nio buffers over memory outside the heap.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo {

// A ByteBuffer that does not own its memory.
Result<Handle<>> new_direct_buffer(Thread& thread, void* address, int64_t capacity);

struct DirectMemory {
  void* address = nullptr;
  int64_t capacity = -1;  // In the buffer's elements.
};
// The defaults above for null, and for an object that is no direct buffer.
DirectMemory direct_buffer_memory(Object* buffer);

}  // namespace bromo
