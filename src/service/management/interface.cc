// JVM_GetManagement: the table of functions behind java.lang.management, in JDK 17's order.
#include <iterator>
#include <type_traits>

#include "base/jdk_release.h"
#include "jdk/jni/vm_entry.h"
#include "service/management/attributes.h"
#include "service/management/diagnostic_beans.h"
#include "service/management/memory_beans.h"
#include "service/management/notifications.h"
#include "service/management/thread_beans.h"
#include "threads/safepoint.h"

namespace bromo::management {
namespace {

// How a parameter of type T arrives from native code.
template <typename T>
struct Parameter {
  using Native = T;
  static T read(T value) { return value; }
};
template <typename T>
struct Parameter<Handle<T>> {
  using Native = jobject;
  static Handle<T> read(jobject reference) { return to_handle<T>(reference); }
};

template <typename T>
T to_native(VmEntry& vm, T value) {
  return value;
}
template <typename T>
jobject to_native(VmEntry& vm, Result<Handle<T>> result) {
  return vm.local(result);
}
int32_t to_native(VmEntry& vm, Result<int32_t> result) { return std::move(result).value_or(-1); }
void to_native(VmEntry& vm, Result<void> result) { vm.finish(result); }

// Makes a function that takes a Thread and Handles callable from native code.
template <auto kFunction>
struct Entry;
template <typename R, typename... Args, R (*kFunction)(Thread&, Args...)>
struct Entry<kFunction> {
  static auto call(JNIEnv* env, typename Parameter<Args>::Native... args) {
    VmEntry vm(env);
    if constexpr (std::is_void_v<R>) {
      kFunction(vm.thread, Parameter<Args>::read(args)...);
    } else {
      return to_native(vm, kFunction(vm.thread, Parameter<Args>::read(args)...));
    }
  }
};

template <auto kFunction>
void* entry() {
  return reinterpret_cast<void*>(&Entry<kFunction>::call);
}

int32_t interface_version(Thread& thread) { return jdk_release().management_version; }

// Nine bits, each for an optional feature. Bromo has them all.
int32_t optional_support(Thread& thread, uint32_t* features) {
  *features = (1 << 9) - 1;
  return 0;
}

Result<Handle<Array>> monitor_deadlocks(Thread& thread) {
  return find_deadlocked_threads(thread, true);
}

int64_t total_allocation(Thread& thread) {
  return static_cast<int64_t>(heap::total_allocated_bytes(WorldStopped(thread)));
}

// The set of commands never changes, so there is nothing to announce.
void announce_command_changes(Thread& thread, bool is_on) {}

// Its local references must outlive it, so it does without a VmEntry.
jint get_flags(JNIEnv* env, jobjectArray names, FlagRecord* records, jint count) {
  Thread& thread = thread_of(env);
  const RunningScope running(thread);
  return describe_named_flags(thread, to_handle<Array>(names), std::span(records, count))
      .value_or(0);
}

void* const* function_table() {
  constexpr void* kUnused = nullptr;  // JDK 17's libraries call nothing there.
  static void* const kTable[] = {
      kUnused,
      kUnused,
      entry<interface_version>(),
      entry<optional_support>(),
      entry<get_thread_infos>(),
      entry<pools_of_manager>(),
      entry<managers_of_pool>(),
      entry<pool_usage>(),
      entry<pool_peak_usage>(),
      entry<thread_allocation>(),
      entry<thread_allocations>(),
      entry<total_usage>(),
      entry<long_attribute>(),
      entry<bool_attribute>(),
      entry<set_bool_attribute>(),
      kUnused,
      entry<monitor_deadlocks>(),
      kUnused,
      entry<flag_names>(),
      reinterpret_cast<void*>(get_flags),
      entry<vm_thread_times>(),
      entry<reset_statistic>(),
      entry<set_pool_sensor>(),
      entry<set_pool_threshold>(),
      entry<pool_collection_usage>(),
      entry<describe_collector_attributes>(),
      entry<describe_last_collection>(),
      entry<thread_cpu_time>(),
      entry<thread_cpu_times>(),
      entry<dump_heap_to>(),
      entry<find_deadlocked_threads>(),
      entry<set_named_flag>(),
      entry<total_allocation>(),
      entry<dump_threads>(),
      entry<set_collections_announced>(),
      entry<command_names>(),
      entry<describe_commands>(),
      entry<describe_arguments>(),
      entry<execute_command>(),
      entry<announce_command_changes>(),
  };
  static_assert(std::size(kTable) == 40);
  return kTable;
}

// Later JDKs have one function in a new slot, and leave its old one unused.
void* const* later_function_table() {
  constexpr ptrdiff_t kSize = 40, kOldSlot = 32, kNewSlot = 9;
  static const std::vector<void*> kTable = [] {
    std::vector<void*> table(function_table(), function_table() + kSize);
    table.insert(table.begin() + kNewSlot, std::exchange(table[kOldSlot], nullptr));
    return table;
  }();
  return kTable.data();
}

}  // namespace

BROMO_EXPORT const void* JVM_GetManagement(jint version) {
  if (version != jdk_release().management_version) return nullptr;
  return version == kInterfaceVersion ? function_table() : later_function_table();
}

}  // namespace bromo::management
