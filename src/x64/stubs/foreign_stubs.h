// The machine code of the foreign linker. Each function returns the start of a new block of the
// code heap, which the caller frees, or 0 if the heap is full.
#pragma once

#include "base/bits.h"
#include "runtime/foreign_call.h"

namespace bromo {

// What `linkToNative` jumps to: it takes the call's arguments and then the NativeEntryPoint. The
// thread stays running during a critical call, and only such a call may pass references.
Address generate_downcall_stub(const ForeignCall& call, bool is_critical);

// A C function that passes its caller's registers to `handler`. The block may be freed while a call
// is under way.
using UpcallHandler = void (*)(const void* context, ForeignRegisters& registers);
Address generate_upcall_stub(UpcallHandler handler, const void* context);

}  // namespace bromo
