// Memory outside the heap may be a mapped file, and reading one faults once it is truncated.
#pragma once

#include <cstdint>

#include "runtime/runtime_calls.h"
#include "runtime/unsafe_faults.h"

namespace bromo::routines {

// Returns what `kRead` does. After a fault it returns 0, and the thread's next poll throws
// InternalError, just as when compiled code skips an access.
template <auto kRead, typename... Args>
[[gnu::noinline]] int32_t read_native_memory(Args... args) {
  Thread& thread = *Thread::current();
  int32_t result = 0;
  if (try_access(thread, [&] { result = kRead(args...); })) return result;
  runtime::defer_unsafe_fault(thread);
  return 0;
}

}  // namespace bromo::routines
