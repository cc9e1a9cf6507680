// -XX:+PrintAssembly, through Zydis, which is loaded on first use.
#pragma once

#include <cstddef>

#include "base/bits.h"

namespace bromo {

// Prints plain bytes if the library is not installed.
void print_machine_code(Address start, size_t size);

}  // namespace bromo
