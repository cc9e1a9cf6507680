// Sending events to the agents that have enabled them.
#pragma once

#include "base/function_ref.h"
#include "jdk/jni/vm_entry.h"
#include "service/jvmti/core/environment.h"
#include "service/jvmti/core/subjects.h"

namespace bromo::jvmti {

// `thread` may be null, for an event that is about none.
bool is_enabled(const Environment& env, const Thread* thread, jvmtiEvent event);
// The events that any environment has enabled for the thread.
EventSet enabled_events(const Thread& thread);
inline bool is_wanted(const Thread& thread, jvmtiEvent event) {
  return (enabled_events(thread) & bit_of(event)) != 0;
}
void for_each_listener(const Thread* thread, jvmtiEvent event,
                       FunctionRef<void(Environment&)> visit);

// Lets a running thread call an agent: it is safe, in a frame of local references of its own, and
// with no exception pending. Handles that were made before serve as references. If the agent has
// the thread suspended, the scope ends only once it is resumed.
class AgentScope {
 public:
  explicit AgentScope(Thread& thread);
  ~AgentScope();
  AgentScope(const AgentScope&) = delete;
  AgentScope& operator=(const AgentScope&) = delete;

 private:
  Thread& thread_;
  HandleScope handles_;
  Handle<> exception_;
};

// A reference of the callback's own, which it may delete. The thread must be running.
template <typename J = jobject>
J reference_to(Thread& thread, Object* object) {
  return object == nullptr ? nullptr : reinterpret_cast<J>(thread.handle(object).slot());
}

// What a callback is given for each argument of `post`.
template <typename T>
T event_argument(Thread& thread, T value) {
  return value;
}
inline jobject event_argument(Thread& thread, Handle<> object) {
  return reference_to(thread, object.get());
}
inline jclass event_argument(Thread& thread, Class* cls) {
  return reference_to<jclass>(thread, cls->mirror());
}
// A value of any type.
struct EventValue {
  uint64_t bits = 0;
  Handle<> object;
};
jvalue event_argument(Thread& thread, EventValue value);

// For the callbacks whose parameters start with the JNIEnv and the thread.
template <typename Callback, typename Callbacks, typename... Args>
void post_to(Environment& env, Thread& thread, Callback Callbacks::* member, Args... args) {
  const HandleScope scope(thread);
  [&](auto... converted) {
    const Callback callback = env.callbacks.*member;
    const AgentScope in_agent(thread);
    if (callback != nullptr) callback(&env, env_of(thread), converted...);
  }(reference_to(thread, subject_of(thread).get()), event_argument(thread, args)...);
}

template <typename Callback, typename Callbacks, typename... Args>
void post(Thread& thread, jvmtiEvent event, Callback Callbacks::* member, Args... args) {
  if (thread.thread_object == nullptr) return;
  for_each_listener(&thread, event,
                    [&](Environment& env) { post_to(env, thread, member, args...); });
}

}  // namespace bromo::jvmti
