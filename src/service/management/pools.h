// The memory pools and their managers as the beans see them: the heap's, and then the VM's own.
#pragma once

#include <cstddef>
#include <string_view>

#include "gc/memory_pools.h"

namespace bromo::management {

inline constexpr size_t kMetaspacePool = kHeapPoolCount;
inline constexpr size_t kCodePool = kHeapPoolCount + 1;
inline constexpr size_t kPoolCount = kHeapPoolCount + 2;

inline constexpr size_t kMetaspaceManager = kCollectorCount;
inline constexpr size_t kCodeManager = kCollectorCount + 1;
inline constexpr size_t kManagerCount = kCollectorCount + 2;

inline bool is_heap_pool(size_t pool) { return pool < kHeapPoolCount; }
inline bool is_collector(size_t manager) { return manager < kCollectorCount; }
bool manages(size_t manager, size_t pool);

PoolStatus status_of_pool(size_t pool);
void reset_peak_of_pool(size_t pool);
std::string_view manager_name(size_t manager);

MemoryUsage non_heap_usage();

}  // namespace bromo::management
