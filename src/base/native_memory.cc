#include "base/native_memory.h"

#include <cstdio>
#include <cstdlib>

namespace bromo {

void exit_for_native_memory() {
  std::fflush(stdout);
  std::fputs(
      "There is insufficient memory for the Java Runtime Environment to continue: the system "
      "refused the VM native memory.\nRaise the process's limits, or lower -Xmx or the number of "
      "threads.\n",
      stderr);
  std::_Exit(1);
}

void* allocate_native(size_t size) {
  void* memory = std::malloc(size);
  if (memory == nullptr) exit_for_native_memory();
  return memory;
}

}  // namespace bromo
