// How the collectors feed the figures that gc/memory_pools.h reports. Thread-safe.
#pragma once

#include "gc/memory_pools.h"

namespace bromo::gc {

void note_peak_usage(const PoolUsages& usages);
// Gives the record its index, and tells the listener.
void note_collection(CollectionRecord& record);
void note_pause(Pause pause);
// A concurrent cycle frees memory outside the pauses that count as collections.
void note_old_usage_after_cycle();

}  // namespace bromo::gc
