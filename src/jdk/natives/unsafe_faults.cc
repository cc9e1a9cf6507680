#include "jdk/natives/unsafe_faults.h"

#include <signal.h>

#include "objects/exceptions.h"

namespace bromo {

void recover_from_unsafe_fault(Thread& thread) {
  auto* recovery = static_cast<sigjmp_buf*>(std::exchange(thread.fault_recovery, nullptr));
  if (recovery == nullptr) return;
  // Saving the signal mask would cost each access a system call, so it is put right here instead.
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGBUS);
  sigaddset(&faults, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
  siglongjmp(*recovery, 1);
}

Thrown raise_unsafe_fault(Thread& thread) {
  return raise(thread, Throwable::kInternalError,
               "a fault occurred in an unsafe memory access operation");
}

}  // namespace bromo
