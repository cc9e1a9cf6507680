// Notifications of collections and of pools that cross a threshold.
#pragma once

#include "service/management/jmm.h"
#include "threads/thread.h"

namespace bromo::management {

Result<void> set_collections_announced(Thread& thread, Handle<> collector, bool is_on);

// `sensor` is the sun.management.Sensor to trigger.
Result<void> set_pool_sensor(Thread& thread, Handle<> pool, Threshold kind, Handle<> sensor);
// Zero turns it off. Returns the earlier threshold.
int64_t set_pool_threshold(Thread& thread, Handle<> pool, Threshold kind, int64_t bytes);

}  // namespace bromo::management
