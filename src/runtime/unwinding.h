// Finds where a thrown exception is caught (JVMS 2.10).
#pragma once

#include <optional>

#include "threads/frame.h"
#include "threads/thread.h"

namespace bromo {

// Where a thread goes on. It gets there with its pending exception cleared and in the result
// register, unless `pc` is in an entry frame or Stubs::unwind, which leave it pending.
struct CatchPoint {
  Address pc, sp, fp;
};

bool covers(const ExceptionHandler& handler, Bci bci);
// Null until something has resolved it.
Class* resolved_catch_type(const Method& method, const ExceptionHandler& handler);

// Pops frames, releasing their locks, until one handles the pending exception. Returns the value
// for the result register.
Object* unwind(Thread& thread, CatchPoint* point);

// The same question for one compiled frame: a landing pad, a stub that deoptimises the frame and
// throws again, or nothing if the frame has no handler or lock there and is simply popped.
std::optional<CatchPoint> find_compiled_handler(Thread& thread, const Frame& frame);

}  // namespace bromo
