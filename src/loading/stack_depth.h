// For the functions that recurse over supertypes, of which there can be any number.
#pragma once

#include "objects/exceptions.h"
#include "threads/thread.h"

namespace bromo {

// They may use a part of the room that is kept below Java's frames, so that an ordinary class still
// loads where the stack is nearly full.
inline Result<void> check_stack_depth(Thread& thread) {
  constexpr size_t kAllowance = 16 * kKB;
  if (address_of(__builtin_frame_address(0)) > thread.stack_limit - kAllowance) return {};
  return raise_stack_overflow(thread);
}

}  // namespace bromo
