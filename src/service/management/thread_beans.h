// What ThreadMXBean asks of the VM. An id of 0 means the calling thread.
#pragma once

#include <cstdint>

#include "threads/thread.h"

namespace bromo::management {

// Fills `infos`, with null for each id that no live thread has. A negative depth means all frames.
Result<int32_t> get_thread_infos(Thread& thread, Handle<Array> ids, int32_t max_depth,
                                 Handle<Array> infos);
// Null ids mean all threads.
Result<Handle<Array>> dump_threads(Thread& thread, Handle<Array> ids, bool with_monitors,
                                   bool with_synchronizers, int32_t max_depth);

// Null if there is no deadlock.
Result<Handle<Array>> find_deadlocked_threads(Thread& thread, bool monitors_only);

// Each gives -1, or leaves the element alone, for a thread that is not alive.
int64_t thread_cpu_time(Thread& thread, int64_t id, bool is_total);
void thread_cpu_times(Thread& thread, Handle<Array> ids, Handle<Array> times, bool is_total);
int64_t thread_allocation(Thread& thread, int64_t id);
void thread_allocations(Thread& thread, Handle<Array> ids, Handle<Array> sizes);

}  // namespace bromo::management
