// Memory outside the Java heap that the VM cannot go on without. Running out of it is the machine's
// limit and not a fault in the VM, so it ends the process with a message and no crash report.
#pragma once

#include <cstddef>

namespace bromo {

[[noreturn, gnu::cold]] void exit_for_native_memory();

// As malloc, but never null.
void* allocate_native(size_t size);

}  // namespace bromo
