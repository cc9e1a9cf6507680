// The share of the machine that this process may use, after affinity and cgroup limits.
#pragma once

#include <cstdint>

namespace bromo {

int available_processors();
uint64_t available_memory();
// What `ulimit -v` allows.
uint64_t available_address_space();

}  // namespace bromo
