// What the recent collections say about the heap's settings.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "gc/memory_pools.h"

namespace bromo {

struct Advice {
  std::string finding;
  std::string remedy;  // Names a flag.
};

// Empty if nothing is wrong.
std::vector<Advice> advise(std::span<const Pause> pauses, uint64_t live_bytes, uint64_t max_heap);

}  // namespace bromo
