// Turns the bus error of an access to a truncated mapped file into an InternalError.
#pragma once

#include <array>

#include "objects/exceptions.h"
#include "threads/thread.h"

namespace bromo {

// For the SIGBUS handler. If the thread was inside `try_access`, this jumps back there
// and never returns.
void recover_from_unsafe_fault(Thread& thread);

// Runs `access`, which may be abandoned at any instruction: it takes no lock and owns nothing.
// Returns whether it finished.
template <typename Access>
bool try_access(Thread& thread, Access access) {
  std::array<void*, 5> recovery;  // The compiler's own setjmp costs only a few stores.
  if (__builtin_setjmp(recovery.data()) != 0) return false;
  thread.fault_recovery = recovery.data();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread.fault_recovery = nullptr;
  return true;
}

template <typename Access>
Result<void> guard_against_faults(Thread& thread, Access access) {
  if (!try_access(thread, access)) return raise_unsafe_fault(thread);
  return {};
}

}  // namespace bromo
