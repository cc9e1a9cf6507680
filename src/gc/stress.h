// Makes rare events common, from -XX:StressSeed.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bromo::gc::stress {

// A seeded choice. Thread-safe.
uint64_t random_below(uint64_t bound);

// Counts an allocation, for -XX:StressGCInterval.
bool is_collection_due();

// Counts an evacuation, for -XX:StressPromotionFailure: how many buffers each worker may take.
size_t refills_before_promotion_failure();

}  // namespace bromo::gc::stress
