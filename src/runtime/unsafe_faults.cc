#include "runtime/unsafe_faults.h"

#include <utility>

namespace bromo {

// The handler blocks no signal, so there is no mask to restore.
void recover_from_unsafe_fault(Thread& thread) {
  auto* recovery = static_cast<void**>(std::exchange(thread.fault_recovery, nullptr));
  if (recovery != nullptr) __builtin_longjmp(recovery, 1);
}

}  // namespace bromo
