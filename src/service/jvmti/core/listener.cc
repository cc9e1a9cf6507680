#include "service/jvmti/core/listener.h"

#include "code/compiled_method.h"
#include "jdk/jni/functions.h"
#include "service/jvmti/core/events.h"
#include "service/jvmti/core/ids.h"
#include "service/jvmti/core/libraries.h"
#include "service/jvmti/debugging/exception_events.h"
#include "service/jvmti/debugging/tracer.h"
#include "service/jvmti/heap/freed_objects.h"
#include "service/jvmti/profiling/allocation_events.h"
#include "service/jvmti/profiling/code_events.h"
#include "service/jvmti/redefinition/transformation.h"
#include "threads/agent_events.h"

namespace bromo::jvmti {
namespace {

using Callbacks = jvmtiEventCallbacks;

// Each environment hears of the start once.
void post_start(Thread& thread, bool is_early) {
  for_each_listener(&thread, JVMTI_EVENT_VM_START, [&](Environment& env) {
    if (env.has(kCanGenerateEarlyVmstart) != is_early) return;
    const AgentScope in_agent(thread);
    env.callbacks.VMStart(&env, env_of(thread));
  });
}

void post_death(Thread& thread) {
  for_each_listener(&thread, JVMTI_EVENT_VM_DEATH, [&](Environment& env) {
    const AgentScope in_agent(thread);
    env.callbacks.VMDeath(&env, env_of(thread));
  });
}

void unload_agents(Thread& thread) {
  const SafeScope safe(thread);
  for (void* unload : find_in_agents("Agent_OnUnload")) {
    reinterpret_cast<void (*)(JavaVM*)>(unload)(java_vm());
  }
}

class Listener : public AgentEvents {
  bool hooks_early_classes() override {
    bool is_hooked = false;
    for_each_environment([&](Environment& env) { is_hooked |= env.has(kCanHookEarlyClasses); });
    return is_hooked;
  }

  void main_thread_created(Thread& thread) override {
    has_started_early = true;
    post_start(thread, true);
  }

  void modules_started(Thread& thread) override {
    phase = JVMTI_PHASE_START;
    post_start(thread, false);
    for_each_environment([&](Environment& env) { replay_generated_code(thread, env); });
  }

  void vm_ending(Thread& thread) override {
    if (is_ending_.exchange(true)) return;
    thread_ending(thread);
    post_freed_objects(thread);
    post_death(thread);
    phase = JVMTI_PHASE_DEAD;
    unload_agents(thread);
  }

  void thread_started(Thread& thread) override {
    update_own_tracing(thread);
    post(thread, JVMTI_EVENT_THREAD_START, &Callbacks::ThreadStart);
  }

  void thread_ending(Thread& thread) override {
    post(thread, JVMTI_EVENT_THREAD_END, &Callbacks::ThreadEnd);
  }

  void virtual_thread_started(Thread& thread) override {
    mounted(thread);
    wait_while_suspended(thread);
    post(thread, kVirtualThreadStartEvent, &AllCallbacks::virtual_thread_start);
  }

  void virtual_thread_ending(Thread& thread) override {
    post(thread, kVirtualThreadEndEvent, &AllCallbacks::virtual_thread_end);
    forget_virtual_thread(thread);
    unmounting(thread);
  }

  void mounted(Thread& thread) override {
    switch_to_virtual_thread(thread);
    update_tracing_after_switch(thread);
  }

  void unmounting(Thread& thread) override {
    switch_to_carrier(thread);
    update_tracing_after_switch(thread);
  }

  TransformedFile transform(Thread& thread, Loader& loader, std::string_view name,
                            Handle<> protection_domain, std::span<const uint8_t> bytes) override {
    return transform_class_file(thread, {loader, name, protection_domain, bytes});
  }

  void class_loaded(Thread& thread, Class& cls, const TransformedFile* file) override {
    if (file != nullptr) {
      keep_retransformation_base(cls, *file);
      allow_for_transformation(thread, cls, *file);
    }
    post(thread, JVMTI_EVENT_CLASS_LOAD, &Callbacks::ClassLoad, &cls);
  }

  void class_prepared(Thread& thread, Class& cls) override {
    post(thread, JVMTI_EVENT_CLASS_PREPARE, &Callbacks::ClassPrepare, &cls);
  }

  void monitor_contended(Thread& thread, Handle<> object) override {
    post(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, &Callbacks::MonitorContendedEnter, object);
  }

  void monitor_entered(Thread& thread, Handle<> object) override {
    post(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, &Callbacks::MonitorContendedEntered,
         object);
  }

  void monitor_waiting(Thread& thread, Handle<> object, int64_t millis) override {
    post(thread, JVMTI_EVENT_MONITOR_WAIT, &Callbacks::MonitorWait, object, millis);
  }

  void monitor_waited(Thread& thread, Handle<> object, bool timed_out) override {
    post(thread, JVMTI_EVENT_MONITOR_WAITED, &Callbacks::MonitorWaited, object, timed_out);
  }

  void throwing(Thread& thread) override { on_throw(thread); }
  void unwinding(Thread& thread) override { on_unwinding(thread); }

  void calling(Thread& thread, Method& method) override { on_call(thread, method); }
  uint64_t native_returning(Thread& thread, uint64_t result) override {
    return on_native_return(thread, result);
  }

  void* find_native(const char* symbol) override {
    const std::vector<void*> found = find_in_agents(symbol);
    return found.empty() ? nullptr : found.front();
  }

  std::vector<std::string> native_prefixes() override {
    std::vector<std::string> all;
    const std::scoped_lock lock(state_mutex);
    for_each_environment([&](const Environment& env) {
      all.insert(all.end(), env.native_prefixes.begin(), env.native_prefixes.end());
    });
    return all;
  }

  void* binding_native(Thread& thread, Method& method, void* function) override {
    for_each_listener(&thread, JVMTI_EVENT_NATIVE_METHOD_BIND, [&](Environment& env) {
      post_to(env, thread, &Callbacks::NativeMethodBind, id_of(method), function, &function);
    });
    return function;
  }

  void code_installed(Thread& thread, const CompiledMethod& code) override {
    post_compiled_code(thread, code);
  }

  void code_freed(const CompiledMethod& code) override {
    for_each_listener(nullptr, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, [&](Environment& env) {
      env.callbacks.CompiledMethodUnload(&env, id_of(code.method()),
                                         pointer_at<const void>(code.entry()));
    });
  }

  void allocated(Thread& thread, Handle<> object, Allocator allocator) override {
    on_allocation(thread, object, allocator);
  }

  void exhausted(Thread& thread, Resource resource, std::string_view message) override {
    const jint flags = JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR |
                       (resource == Resource::kThreads ? JVMTI_RESOURCE_EXHAUSTED_THREADS
                                                       : JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP);
    for_each_listener(&thread, JVMTI_EVENT_RESOURCE_EXHAUSTED, [&](Environment& env) {
      const AgentScope in_agent(thread);
      env.callbacks.ResourceExhausted(&env, env_of(thread), flags, nullptr,
                                      std::string(message).c_str());
    });
  }

  void collection_started() override {
    for_each_listener(nullptr, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                      [](Environment& env) { env.callbacks.GarbageCollectionStart(&env); });
  }

  void collection_finished() override {
    for_each_listener(nullptr, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
                      [](Environment& env) { env.callbacks.GarbageCollectionFinish(&env); });
    look_for_freed_objects_soon();
  }

  std::atomic<bool> is_ending_ = false;
};

}  // namespace

void start_listening() {
  static std::once_flag once;
  std::call_once(once, [] { agent_events = new Listener; });
}

}  // namespace bromo::jvmti
