// What JVMTI 21 and 25 add to version 17, whose header the VM is built with.
#pragma once

#include <jvmti.h>

namespace bromo::jvmti {

inline constexpr auto kVirtualThreadStartEvent = static_cast<jvmtiEvent>(87);
inline constexpr auto kVirtualThreadEndEvent = static_cast<jvmtiEvent>(88);

inline constexpr auto kUnsupportedOperationError = static_cast<jvmtiError>(73);

struct AllCallbacks : jvmtiEventCallbacks {
  jvmtiEventThreadStart virtual_thread_start;
  jvmtiEventThreadEnd virtual_thread_end;
};

// The slots of the function table that version 17 reserves.
inline auto& clear_all_frame_pops_slot(jvmtiInterface_1_& table) {
  return reinterpret_cast<jvmtiError (*&)(jvmtiEnv*, jthread)>(table.reserved67);
}
using AllVirtualThreadsFunction = jvmtiError (*)(jvmtiEnv*, jint except_count, const jthread*);
inline auto& suspend_all_virtual_threads_slot(jvmtiInterface_1_& table) {
  return reinterpret_cast<AllVirtualThreadsFunction&>(table.reserved118);
}
inline auto& resume_all_virtual_threads_slot(jvmtiInterface_1_& table) {
  return reinterpret_cast<AllVirtualThreadsFunction&>(table.reserved119);
}

}  // namespace bromo::jvmti
