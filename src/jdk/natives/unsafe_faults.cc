#include "jdk/natives/unsafe_faults.h"

#include <utility>

namespace bromo {

// The handler blocks no signal, so there is no mask to restore.
void recover_from_unsafe_fault(Thread& thread) {
  auto* recovery = static_cast<sigjmp_buf*>(std::exchange(thread.fault_recovery, nullptr));
  if (recovery != nullptr) siglongjmp(*recovery, 1);
}

}  // namespace bromo
