// What several groups of functions ask about threads.
#pragma once

#include <jvmti.h>

#include <vector>

#include "base/function_ref.h"
#include "threads/thread.h"

namespace bromo::jvmti {

inline bool is_live_java_thread(const Thread& thread) {
  return thread.thread_object != nullptr && thread.status != ThreadStatus::kTerminated;
}

// Not within a pause. The result is good until the next safepoint.
std::vector<Object*> live_thread_objects(Thread& thread);

// Runs `use` while the target cannot end or change carrier. It must not reach a safepoint.
jvmtiError while_alive(Thread& caller, Handle<> target, FunctionRef<void(Thread&)> use);

// The first is for one that is the caller or stopped, and the second for one that is not alive.
jint thread_state_bits(Thread& thread);
jint lifeless_state_bits(Object* thread_object);

}  // namespace bromo::jvmti
