// Choosing events.

#include "service/jvmti/core/events.h"

#include <cstring>

#include "base/jdk_release.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/tracer.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/functions/threads.h"
#include "service/jvmti/profiling/code_events.h"

namespace bromo::jvmti {
namespace {

// Those that cannot be enabled for one thread.
constexpr EventSet kGlobalEvents =
    bit_of(JVMTI_EVENT_VM_INIT) | bit_of(JVMTI_EVENT_VM_START) | bit_of(JVMTI_EVENT_VM_DEATH) |
    bit_of(JVMTI_EVENT_THREAD_START) | bit_of(JVMTI_EVENT_COMPILED_METHOD_LOAD) |
    bit_of(JVMTI_EVENT_COMPILED_METHOD_UNLOAD) | bit_of(JVMTI_EVENT_DYNAMIC_CODE_GENERATED) |
    bit_of(JVMTI_EVENT_DATA_DUMP_REQUEST) | bit_of(kVirtualThreadStartEvent);

struct Requirement {
  jvmtiEvent event;
  Capability capability;
};

constexpr Requirement kRequirements[] = {
    {JVMTI_EVENT_EXCEPTION, kCanGenerateExceptionEvents},
    {JVMTI_EVENT_EXCEPTION_CATCH, kCanGenerateExceptionEvents},
    {JVMTI_EVENT_SINGLE_STEP, kCanGenerateSingleStepEvents},
    {JVMTI_EVENT_FRAME_POP, kCanGenerateFramePopEvents},
    {JVMTI_EVENT_BREAKPOINT, kCanGenerateBreakpointEvents},
    {JVMTI_EVENT_FIELD_ACCESS, kCanGenerateFieldAccessEvents},
    {JVMTI_EVENT_FIELD_MODIFICATION, kCanGenerateFieldModificationEvents},
    {JVMTI_EVENT_METHOD_ENTRY, kCanGenerateMethodEntryEvents},
    {JVMTI_EVENT_METHOD_EXIT, kCanGenerateMethodExitEvents},
    {JVMTI_EVENT_NATIVE_METHOD_BIND, kCanGenerateNativeMethodBindEvents},
    {JVMTI_EVENT_COMPILED_METHOD_LOAD, kCanGenerateCompiledMethodLoadEvents},
    {JVMTI_EVENT_COMPILED_METHOD_UNLOAD, kCanGenerateCompiledMethodLoadEvents},
    {JVMTI_EVENT_MONITOR_WAIT, kCanGenerateMonitorEvents},
    {JVMTI_EVENT_MONITOR_WAITED, kCanGenerateMonitorEvents},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, kCanGenerateMonitorEvents},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, kCanGenerateMonitorEvents},
    {JVMTI_EVENT_GARBAGE_COLLECTION_START, kCanGenerateGarbageCollectionEvents},
    {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, kCanGenerateGarbageCollectionEvents},
    {JVMTI_EVENT_OBJECT_FREE, kCanGenerateObjectFreeEvents},
    {JVMTI_EVENT_VM_OBJECT_ALLOC, kCanGenerateVmObjectAllocEvents},
    {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, kCanGenerateSampledObjectAllocEvents},
    {kVirtualThreadStartEvent, kCanSupportVirtualThreads},
    {kVirtualThreadEndEvent, kCanSupportVirtualThreads},
};

Capability capability_for(jvmtiEvent event) {
  const auto* found = std::ranges::find(kRequirements, event, &Requirement::event);
  return found == std::end(kRequirements) ? kNoCapability : found->capability;
}

jvmtiError set_callbacks(Environment& env, const jvmtiEventCallbacks* callbacks, jint size) {
  if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  AllCallbacks given{};
  if (callbacks != nullptr) std::memcpy(&given, callbacks, std::min<size_t>(size, sizeof(given)));
  env.callbacks = given;
  return kOk;
}

void set_for_thread(Environment& env, Thread& target, EventSet bit, bool is_on) {
  ThreadState& state = state_of(target);
  const std::scoped_lock lock(state_mutex);
  EventSet& events = state.environments[&env].events;
  events = is_on ? events | bit : events & ~bit;
  EventSet all = 0;
  for (const auto& [each, own] : state.environments) all |= own.events;
  state.own_events = all;
}

// Choices made while the VM starts are picked up when the main thread is announced.
jvmtiError set_for_all(Environment& env, EventSet bit, bool is_on) {
  is_on ? env.events |= bit : env.events &= ~bit;
  if ((bit & kTracedEvents) == 0 || check_call(env, kNoCapability, true) != kOk) return kOk;
  const Call call(env, *Thread::current());
  update_all_tracing(WorldStopped(call.thread));
  return kOk;
}

jvmtiError set_for_one(Call& call, ThreadArgument target, EventSet bit, bool is_on) {
  if ((bit & kGlobalEvents) != 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if ((bit & kTracedEvents) != 0) {
    return call.change(target, [&](const WorldStopped& pause, Thread& stopped) {
      set_for_thread(call.env, stopped, bit, is_on);
      update_tracing(pause, stopped);
      return kOk;
    });
  }
  return while_alive(call.thread, target,
                     [&](Thread& alive) { set_for_thread(call.env, alive, bit, is_on); });
}

jvmtiError set_mode(jvmtiEnv* given, jvmtiEventMode mode, jvmtiEvent event, jthread target, ...) {
  auto& env = *static_cast<Environment*>(given);
  const jvmtiEvent last =
      jdk_release().has_virtual_threads ? kVirtualThreadEndEvent : JVMTI_MAX_EVENT_TYPE_VAL;
  if (event < JVMTI_MIN_EVENT_TYPE_VAL || event > last) return JVMTI_ERROR_INVALID_EVENT_TYPE;
  if (mode != JVMTI_ENABLE && mode != JVMTI_DISABLE) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const bool is_on = mode == JVMTI_ENABLE;
  BROMO_JVMTI_TRY(check_call(env, is_on ? capability_for(event) : kNoCapability, false));
  if (target == nullptr) return set_for_all(env, bit_of(event), is_on);
  return enter<set_for_one, kNoCapability>(given, target, bit_of(event), is_on);
}

jvmtiError generate_events(Call& call, jvmtiEvent event) {
  if (!call.env.has(capability_for(event))) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  if (event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED) {
    replay_generated_code(call.thread, call.env);
  } else if (event == JVMTI_EVENT_COMPILED_METHOD_LOAD) {
    replay_compiled_code(call.thread, call.env);
  } else {
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  }
  return kOk;
}

}  // namespace

void add_event_functions(Table& table) {
  bind<set_callbacks>(table.SetEventCallbacks);
  table.SetEventNotificationMode = set_mode;
  bind<generate_events>(table.GenerateEvents);
}

}  // namespace bromo::jvmti
