#include "service/jvmti/heap/freed_objects.h"

#include "service/jvmti/core/events.h"
#include "threads/safepoint.h"

namespace bromo::jvmti {
namespace {

constinit Parker collection_ended;
constinit bool is_started = false;  // Used only in pauses.

void serve(Thread& thread) {
  while (true) {
    post_freed_objects(thread);
    const SafeScope safe(thread);
    collection_ended.park();
  }
}

}  // namespace

void look_for_freed_objects_soon() {
  bool has_tags = false;
  for_each_environment([&](Environment& env) { has_tags |= !env.tags.is_empty(); });
  if (!has_tags) return;
  if (!is_started) is_started = start_vm_thread("Freed objects", serve);
  collection_ended.unpark();
}

void post_freed_objects(Thread& thread) {
  for_each_environment([&](Environment& env) {
    const std::vector<int64_t> tags = env.tags.take_freed();
    const AgentScope in_agent(thread);
    for (const int64_t tag : tags) {
      if (is_enabled(env, nullptr, JVMTI_EVENT_OBJECT_FREE)) env.callbacks.ObjectFree(&env, tag);
    }
  });
}

}  // namespace bromo::jvmti
