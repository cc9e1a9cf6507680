// The Java objects behind the memory, pool and collector beans, and what they ask of the VM.
#pragma once

#include <cstddef>

#include "service/management/jmm.h"
#include "service/management/pools.h"
#include "threads/thread.h"

namespace bromo::management {

// Each pool and manager has one bean, which is made on first use.
Result<Handle<>> manager_bean(Thread& thread, size_t manager);
size_t pool_of(Handle<> bean);
size_t manager_of(Handle<> bean);

// Null stands for all.
Result<Handle<Array>> pools_of_manager(Thread& thread, Handle<> manager);
Result<Handle<Array>> managers_of_pool(Thread& thread, Handle<> pool);

// These give java.lang.management.MemoryUsages.
Result<Handle<>> new_usage(Thread& thread, MemoryUsage usage);
Result<Handle<>> total_usage(Thread& thread, bool of_heap);
Result<Handle<>> pool_usage(Thread& thread, Handle<> pool);
Result<Handle<>> pool_peak_usage(Thread& thread, Handle<> pool);
Result<Handle<>> pool_collection_usage(Thread& thread, Handle<> pool);

// A com.sun.management.GcInfo.
Result<Handle<>> new_collection_info(Thread& thread, const CollectionRecord& record);
Result<void> describe_last_collection(Thread& thread, Handle<> collector, LastCollection* last);
// A GcInfo has one attribute beyond the standard ones.
inline constexpr int kCollectorAttributeCount = 1;
int32_t describe_collector_attributes(Thread& thread, Handle<> collector,
                                      CollectorAttribute* attributes, int32_t capacity);

}  // namespace bromo::management
