#include "service/jvmti/core/events.h"

#include "jdk/jni/local_references.h"
#include "service/jvmti/core/ids.h"
#include "service/jvmti/core/thread_state.h"
#include "threads/safepoint.h"

namespace bromo::jvmti {
namespace {

constexpr EventSet kStartPhaseEvents =
    bit_of(JVMTI_EVENT_VM_START) | bit_of(JVMTI_EVENT_THREAD_START) |
    bit_of(JVMTI_EVENT_THREAD_END) | bit_of(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK) |
    bit_of(JVMTI_EVENT_CLASS_LOAD) | bit_of(JVMTI_EVENT_CLASS_PREPARE) |
    bit_of(JVMTI_EVENT_NATIVE_METHOD_BIND) | bit_of(JVMTI_EVENT_COMPILED_METHOD_LOAD) |
    bit_of(JVMTI_EVENT_COMPILED_METHOD_UNLOAD) | bit_of(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);

EventSet events_of_phase(const Environment& env) {
  if (phase == JVMTI_PHASE_LIVE) return ~EventSet{0};
  const EventSet events = phase_of(env) == JVMTI_PHASE_START ? kStartPhaseEvents : 0;
  if (phase != JVMTI_PHASE_PRIMORDIAL) return events;
  constexpr EventSet kHook = bit_of(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
  return env.has(kCanHookEarlyClasses) ? events | kHook : events & ~kHook;
}

}  // namespace

bool is_enabled(const Environment& env, const Thread* thread, jvmtiEvent event) {
  const EventSet bit = bit_of(event) & events_of_phase(env);
  if (env.is_disposed || !env.has_callback(event)) return false;
  if ((env.events & bit) != 0) return true;
  ThreadState* state = thread == nullptr ? nullptr : find_state(*thread);
  if (state == nullptr || (state->own_events & bit) == 0) return false;
  const std::scoped_lock lock(state_mutex);
  return (state->environments[&env].events & bit) != 0;
}

EventSet enabled_events(const Thread& thread) {
  const ThreadState* state = find_state(thread);
  EventSet events = state == nullptr ? 0 : state->own_events.load();
  for_each_environment([&](const Environment& env) { events |= env.events; });
  return events;
}

void for_each_listener(const Thread* thread, jvmtiEvent event,
                       FunctionRef<void(Environment&)> visit) {
  for_each_environment([&](Environment& env) {
    if (is_enabled(env, thread, event)) visit(env);
  });
}

AgentScope::AgentScope(Thread& thread)
    : thread_(thread), handles_(thread), exception_(thread.take_exception()) {
  push_local_frame(thread);
  thread.become_safe();
}

AgentScope::~AgentScope() {
  thread_.become_running();
  pop_local_frame(thread_);
  wait_while_suspended(thread_);
  thread_.pending_exception = exception_.get();
}

jvalue event_argument(Thread& thread, EventValue value) {
  if (value.object.is_null()) return to_jvalue(value.bits);
  return {.l = reference_to(thread, value.object.get())};
}

}  // namespace bromo::jvmti
