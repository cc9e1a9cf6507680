// Allocation that never collects, as generated code does it: from the thread's buffer, which is
// zeroed.
#pragma once

#include <utility>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Null if there is no room.
inline Object* allocate_in_buffer(Thread& thread, Class& cls, size_t size) {
  if (size > thread.allocation_end - thread.allocation_top) [[unlikely]]
    return nullptr;
  auto* object =
      pointer_at<Object>(std::exchange(thread.allocation_top, thread.allocation_top + size));
  object->header().store(header::initial(&cls), std::memory_order_relaxed);
  return object;
}

// Also null if an instance needs more than its memory, as one with a finaliser does.
inline Object* allocate_instance_in_buffer(Thread& thread, Class& cls) {
  return cls.is_quick_to_allocate ? allocate_in_buffer(thread, cls, cls.instance_size) : nullptr;
}

}  // namespace bromo
