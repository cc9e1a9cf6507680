// The generated routines that the layers below `x64` must know the addresses of.
#pragma once

#include "base/bits.h"

namespace bromo {

struct Stubs {
  // uint64_t (Thread*, Method*, const uint64_t* slots, size_t count), by the C convention.
  Address call_java;

  // Values of Method::entry.
  Address prepare_entry;  // Has the runtime choose the entry, then goes there.
  Address interpret;
  Address construct_object;  // Object.<init>.
  Address call_replacement;  // Goes on to MethodData::replacement.
  Address call_builtin;      // Reached through a stub that puts the function in kScratchRegister.

  // Calls the C++ function in kScratchRegister as `uint64_t (Thread&, rsi, rdx, rcx, r8, r9)` from
  // a Java frame, which may then reach a safepoint or throw. Like a Java call, it keeps no
  // register.
  Address call_runtime;
  // Throws Thread::pending_exception from the call that the return address on top of the stack and
  // rbp describe.
  Address unwind;

  // Appends the compressed reference in kScratchRegister, unless it is null, to the thread's
  // snapshot buffer. Keeps every other register. Only with a snapshot barrier.
  Address log_for_snapshot;

  // Ways back into the interpreter. Each needs only rbp, rsp and the frame.
  Address resume_at_bytecode;   // Runs the instruction at the frame's bytecode pointer.
  Address resume_at_handler;    // The same, after pushing the exception in rax.
  Address resume_after_invoke;  // A return address, for a 3-byte invoke with its result in rax.
  Address resume_after_long_invoke;  // The same for `invokeinterface` and `invokedynamic`.

  // These two are made along with the first continuation. See threads/mount.h.
  Address return_to_mount;  // A return address: thaws the caller, or ends the continuation.
  Address leave_mount;  // void (Thread*), by the C convention. Returns from enterSpecial instead.

  // The compiler makes these two along with its first code.
  Address deoptimize_on_return;  // See frame_layout::kOriginalReturnAddress.
  Address deoptimize_and_throw;  // The same, and then throws the exception in rax.
};

// Filled in before any Java code runs.
extern Stubs stubs;

}  // namespace bromo
