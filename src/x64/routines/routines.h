// The library routines of x86-64, and the stub through which Java code calls one.
#pragma once

#include "model/method.h"
#include "runtime/library_routine.h"

namespace bromo {

// None if the method has no routine, or if this CPU cannot run it.
LibraryRoutine find_library_routine(const Method& method);

// An entry for `method` that calls the routine, and jumps to `fallback` if that declines. Returns 0
// if the code heap is full.
Address routine_stub_for(const Method& method, const LibraryRoutine& routine, Address fallback);

}  // namespace bromo
