// Makes rare events common, from -XX:StressSeed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "threads/thread.h"

namespace bromo::gc::stress {

// A seeded choice. Thread-safe.
uint64_t random_below(uint64_t bound);

// Collects if this is the allocation that -XX:StressGCInterval asks for.
void count_allocation(Thread& thread);

// Counts an evacuation, for -XX:StressPromotionFailure: how many buffers each worker may take.
size_t refills_before_promotion_failure();

}  // namespace bromo::gc::stress
