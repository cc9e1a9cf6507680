// VMObjectAlloc and SampledObjectAlloc.
//
// Generated code allocates from the thread's buffer and tells no one. So a thread that is sampled
// has its buffer cut short where the next sample falls, and that allocation takes the slow path.
#pragma once

#include <cstdint>

#include "threads/agent_events.h"

namespace bromo::jvmti {

// The mean distance between two samples of a thread. Zero samples every object.
void set_sampling_interval(uint32_t bytes);

// AgentEvents' `allocated`.
void on_allocation(Thread& thread, Handle<> object, Allocator allocator);

}  // namespace bromo::jvmti
