// Memory for classes, within the limits of MetaspaceSize and MaxMetaspaceSize.
#pragma once

#include <cstddef>
#include <span>

#include "model/class_storage.h"
#include "objects/exceptions.h"
#include "threads/thread.h"

namespace bromo {

// Precedes each definition. Collects if enough has been loaded since the last time, so that dead
// classes go, and throws OutOfMemoryError if `size` more bytes would still pass the limit.
Result<void> reserve_metaspace(Thread& thread, size_t size);

// Zeroed, with no constructor run. Never reaches a safepoint.
template <typename T>
Result<std::span<T>> allocate_metadata(Thread& thread, ClassStorage& storage, size_t count) {
  if (count == 0) return std::span<T>();
  void* memory = storage.allocate(count * sizeof(T), alignof(T));
  if (memory == nullptr) return raise_out_of_memory(thread, Exhausted::kMetaspace);
  return std::span(static_cast<T*>(memory), count);
}

}  // namespace bromo
