// The environment itself, memory, system properties, timers and JNI's table.

#include <cstdlib>

#include "base/host.h"
#include "base/logging/log_request.h"
#include "base/options.h"
#include "jdk/jni/functions.h"
#include "jdk/natives/properties.h"
#include "objects/java_thread.h"
#include "objects/virtual_thread.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/debugging/watches.h"
#include "service/jvmti/functions/groups.h"
#include "service/thread_clocks.h"
#include "service/verbosity.h"

namespace bromo::jvmti {
namespace {

jvmtiError allocate_memory(Environment& env, jlong size, unsigned char*& memory) {
  if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  memory = size == 0 ? nullptr : static_cast<unsigned char*>(std::malloc(size));
  return size == 0 || memory != nullptr ? kOk : JVMTI_ERROR_OUT_OF_MEMORY;
}

jvmtiError deallocate(Environment& env, unsigned char* memory) {
  std::free(memory);
  return kOk;
}

jvmtiError get_phase(Environment& env, jvmtiPhase& result) {
  result = phase_of(env);
  return kOk;
}

jvmtiError get_version(Environment& env, jint& result) {
  result = version();
  return kOk;
}

jvmtiError get_location_format(Environment& env, jvmtiJlocationFormat& format) {
  format = JVMTI_JLOCATION_JVMBCI;
  return kOk;
}

jvmtiError dispose(Environment& env) {
  if (phase == JVMTI_PHASE_LIVE && Thread::current() != nullptr) {
    const Call call(env, *Thread::current());
    clear_watches_of(WorldStopped(call.thread), env);
    env.tags.clear();
  }
  env.is_disposed = true;
  return kOk;
}

jvmtiError get_local_storage(Environment& env, void*& data) {
  data = const_cast<void*>(env.local_storage);
  return kOk;
}

jvmtiError set_local_storage(Environment& env, const void* data) {
  env.local_storage = data;
  return kOk;
}

jvmtiError get_property_names(Environment& env, jint& count, char**& names) {
  std::vector<char*> keys;
  for (const auto& [key, value] : vm_properties()) keys.push_back(copy_text(key));
  give_array<char*>(count, names, keys);
  return kOk;
}

jvmtiError get_property(Environment& env, std::string_view name, char*& value) {
  const Properties properties = vm_properties();
  const auto found = std::ranges::find(properties, name, &Properties::value_type::first);
  if (found == properties.end()) return JVMTI_ERROR_NOT_AVAILABLE;
  value = copy_text(found->second);
  return kOk;
}

jvmtiError set_property(Environment& env, std::string_view name, const char* value) {
  if (phase != JVMTI_PHASE_ONLOAD) return JVMTI_ERROR_WRONG_PHASE;
  if (!is_overridable_property(name)) return JVMTI_ERROR_NOT_AVAILABLE;
  if (value != nullptr) override_property(name, value);
  return kOk;
}

template <jvmtiTimerKind kKind>
jvmtiError get_timer_info(Environment& env, jvmtiTimerInfo& info) {
  info = {.max_value = -1, .kind = kKind};  // All 64 bits count.
  return kOk;
}

jvmtiError get_time(Environment& env, jlong& nanos) {
  nanos = os::monotonic_nanos();
  return kOk;
}

jvmtiError get_own_cpu_time(Environment& env, jlong& nanos) {
  constexpr int32_t kCallingThread = 0;
  nanos = thread_cpu_nanos(kCallingThread, CpuClock::kTotal);
  return kOk;
}

jvmtiError get_cpu_time(Call& call, ThreadArgument target, jlong& nanos) {
  if (virtual_thread::is_virtual(target.get())) return kUnsupportedOperationError;
  const Thread* alive = java_thread::thread_of(target.get());
  if (alive == nullptr) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  nanos = thread_cpu_nanos(alive->os_id, CpuClock::kTotal);
  return kOk;
}

jvmtiError get_processors(Environment& env, jint& count) {
  count = available_processors();
  return kOk;
}

jvmtiError set_verbose(Environment& env, jvmtiVerboseFlag flag, jboolean is_on) {
  switch (flag) {
    case JVMTI_VERBOSE_GC:
      set_verbose_collections(is_on);
      return kOk;
    case JVMTI_VERBOSE_CLASS:
      set_verbose_classes(is_on);
      return kOk;
    case JVMTI_VERBOSE_JNI:
      set_stdout_log_level(LogTag::kJniResolve, is_on ? LogLevel::kDebug : LogLevel::kWarning);
      return kOk;
    case JVMTI_VERBOSE_OTHER:
      return kOk;
  }
  return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

// Bromo has neither functions nor events beyond the specification's.
template <typename Info>
jvmtiError get_extensions(Environment& env, jint& count, Info*& extensions) {
  give_array<Info>(count, extensions, {});
  return kOk;
}

jvmtiError get_jni_table(Call& call, jniNativeInterface*& copy) {
  copy = allocate<jniNativeInterface>(1);
  *copy = *jni_function_table();
  return kOk;
}

jvmtiError set_jni_table(Call& call, const jniNativeInterface& table) {
  replace_jni_functions(table);
  return kOk;
}

}  // namespace

void add_general_functions(Table& table) {
  bind<allocate_memory>(table.Allocate);
  bind<deallocate>(table.Deallocate);
  bind<get_phase>(table.GetPhase);
  bind<get_version>(table.GetVersionNumber);
  bind<get_location_format>(table.GetJLocationFormat);
  bind<dispose>(table.DisposeEnvironment);
  bind<get_local_storage>(table.GetEnvironmentLocalStorage);
  bind<set_local_storage>(table.SetEnvironmentLocalStorage);
  bind<get_property_names>(table.GetSystemProperties);
  bind<get_property>(table.GetSystemProperty);
  bind<set_property>(table.SetSystemProperty);
  bind<get_timer_info<JVMTI_TIMER_ELAPSED>>(table.GetTimerInfo);
  bind<get_time>(table.GetTime);
  bind<get_timer_info<JVMTI_TIMER_TOTAL_CPU>, kCanGetCurrentThreadCpuTime>(
      table.GetCurrentThreadCpuTimerInfo);
  bind<get_own_cpu_time, kCanGetCurrentThreadCpuTime>(table.GetCurrentThreadCpuTime);
  bind<get_timer_info<JVMTI_TIMER_TOTAL_CPU>, kCanGetThreadCpuTime>(table.GetThreadCpuTimerInfo);
  bind<get_cpu_time, kCanGetThreadCpuTime>(table.GetThreadCpuTime);
  bind<set_verbose>(table.SetVerboseFlag);
  bind<get_processors>(table.GetAvailableProcessors);
  bind<get_extensions<jvmtiExtensionFunctionInfo>>(table.GetExtensionFunctions);
  bind<get_extensions<jvmtiExtensionEventInfo>>(table.GetExtensionEvents);
  bind<get_jni_table>(table.GetJNIFunctionTable);
  bind<set_jni_table>(table.SetJNIFunctionTable);
}

}  // namespace bromo::jvmti
