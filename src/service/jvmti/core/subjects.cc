#include "service/jvmti/core/subjects.h"

#include <optional>
#include <unordered_map>
#include <vector>

#include "objects/java_thread.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/thread_view.h"
#include "service/jvmti/core/environment.h"

namespace bromo::jvmti {
namespace {

struct SetAside {
  Thread::AgentState* state;
  std::vector<Object**> roots;  // For the state's references, in the order that it visits them.
  bool is_virtual;
  bool is_suspended;
};

// By thread id, and only for threads that differ from the usual. Guarded by `state_mutex`.
std::unordered_map<int64_t, SetAside>& all_set_aside() {
  static auto* const kAll = new std::unordered_map<int64_t, SetAside>;
  return *kAll;
}
// So that an agent that asks nothing of threads does not make each switch take the lock.
std::atomic<size_t> set_aside_count = 0;
bool are_virtual_threads_suspended = false;  // Changes only in a pause.

void set_aside(Thread& thread, Object* subject) {
  SetAside kept{.state = thread.agent_state.exchange(nullptr),
                .is_virtual = virtual_thread::is_virtual(subject),
                .is_suspended = thread.is_suspended.exchange(false)};
  const bool is_usually_suspended = kept.is_virtual && are_virtual_threads_suspended;
  if (kept.state == nullptr && kept.is_suspended == is_usually_suspended) return;
  if (kept.state != nullptr) {
    kept.state->for_each_root(
        [&](Object** slot) { kept.roots.push_back(global_roots().add(*slot)); });
  }
  const std::scoped_lock lock(state_mutex);
  all_set_aside().emplace(java_thread::id(subject), std::move(kept));
  set_aside_count++;
}

std::optional<SetAside> take_back(Object* subject) {
  if (set_aside_count == 0) return std::nullopt;
  const std::scoped_lock lock(state_mutex);
  auto node = all_set_aside().extract(java_thread::id(subject));
  if (node.empty()) return std::nullopt;
  set_aside_count--;
  return std::move(node.mapped());
}

void take_up(Thread& thread, Object* subject) {
  const std::optional<SetAside> kept = take_back(subject);
  thread.is_suspended = kept ? kept->is_suspended
                             : are_virtual_threads_suspended && virtual_thread::is_virtual(subject);
  if (!kept || kept->state == nullptr) return;
  auto root = kept->roots.begin();
  kept->state->for_each_root([&](Object** slot) {
    *slot = **root;
    global_roots().remove(*root++);
  });
  thread.agent_state = kept->state;
}

jvmtiError with_stand_in(ThreadView&& view, FunctionRef<jvmtiError(Thread&)> use) {
  Thread& stand_in = view.thread();
  take_up(stand_in, stand_in.thread_object);
  const jvmtiError result = use(stand_in);
  set_aside(stand_in, stand_in.thread_object);
  return result;
}

jvmtiError with_virtual_thread(Handle<> subject, FunctionRef<jvmtiError(Thread&)> use) {
  Thread* carrier = carrier_of(subject.get());
  if (carrier != nullptr && carried_virtual_thread(*carrier)) return use(*carrier);
  const ThreadStatus status = virtual_thread::status(subject.get());
  if (status == ThreadStatus::kNew || status == ThreadStatus::kTerminated) {
    return JVMTI_ERROR_THREAD_NOT_ALIVE;
  }
  return with_stand_in(ThreadView(subject), use);
}

}  // namespace

Handle<> carried_virtual_thread(const Thread& thread) {
  Mount* mount = virtual_thread_mount(thread);
  return mount != nullptr ? Handle<>(&mount->virtual_thread) : nullptr;
}

Handle<> subject_of(Thread& thread) {
  const Handle<> carried = carried_virtual_thread(thread);
  return carried ? carried : Handle<>(&thread.thread_object);
}

jvmtiError with_subject(const WorldStopped& pause, Handle<> subject,
                        FunctionRef<jvmtiError(Thread&)> use) {
  if (virtual_thread::is_virtual(subject.get())) return with_virtual_thread(subject, use);
  Thread* alive = java_thread::thread_of(subject.get());
  if (alive == nullptr) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (!carried_virtual_thread(*alive)) return use(*alive);
  return with_stand_in(ThreadView(*virtual_thread_mount(*alive)), use);
}

bool has_frozen_frames(const Thread& thread) {
  return virtual_thread::is_virtual(thread.thread_object);
}

void switch_to_virtual_thread(Thread& thread) {
  set_aside(thread, thread.thread_object);
  take_up(thread, carried_virtual_thread(thread).get());
}

void switch_to_carrier(Thread& thread) {
  set_aside(thread, carried_virtual_thread(thread).get());
  take_up(thread, thread.thread_object);
}

void forget_virtual_thread(Thread& thread) {
  delete thread.agent_state.exchange(nullptr);
  thread.is_suspended = are_virtual_threads_suspended;
}

void set_unmounted_suspended(const WorldStopped& pause, bool is_suspended) {
  are_virtual_threads_suspended = is_suspended;
  const std::scoped_lock lock(state_mutex);
  for (auto& [id, kept] : all_set_aside()) {
    if (kept.is_virtual) kept.is_suspended = is_suspended;
  }
}

}  // namespace bromo::jvmti
