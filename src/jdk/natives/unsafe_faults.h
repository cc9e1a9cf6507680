// Turns the bus error of an access to a truncated mapped file into an InternalError.
#pragma once

#include <setjmp.h>

#include "objects/exceptions.h"
#include "threads/thread.h"

namespace bromo {

// For the SIGBUS handler. If the thread was inside `guard_against_faults`, this jumps back there
// and never returns.
void recover_from_unsafe_fault(Thread& thread);

// Runs `access`, which may be abandoned at any instruction: it takes no lock and owns nothing.
template <typename Access>
Result<void> guard_against_faults(Thread& thread, Access access) {
  sigjmp_buf recovery;
  if (sigsetjmp(recovery, 0) != 0) return raise_unsafe_fault(thread);
  thread.fault_recovery = &recovery;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread.fault_recovery = nullptr;
  return {};
}

}  // namespace bromo
