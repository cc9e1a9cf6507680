// A plain traversal of the heap, which shares no code with the collectors' traces.
#pragma once

#include <string_view>

#include "threads/safepoint.h"

namespace bromo::gc {

// Aborts unless, for every reachable object:
//  - it lies in allocated memory, and its header has a class and no trace of evacuation;
//  - outside the young generation, the slot map shows exactly its slots, and those that refer into
//    the young generation are on dirty cards.
void verify_heap(const WorldStopped& pause, std::string_view when);

}  // namespace bromo::gc
