// A JVMTI environment: one agent's connection to the VM.
#pragma once

#include <jvmti.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "service/jvmti/core/later_versions.h"
#include "service/jvmti/heap/tag_table.h"

namespace bromo::jvmti {

// The bits of jvmtiCapabilities, in their order.
enum Capability : uint64_t {
  kNoCapability = 0,
  kCanTagObjects = 1ULL << 0,
  kCanGenerateFieldModificationEvents = 1ULL << 1,
  kCanGenerateFieldAccessEvents = 1ULL << 2,
  kCanGetBytecodes = 1ULL << 3,
  kCanGetSyntheticAttribute = 1ULL << 4,
  kCanGetOwnedMonitorInfo = 1ULL << 5,
  kCanGetCurrentContendedMonitor = 1ULL << 6,
  kCanGetMonitorInfo = 1ULL << 7,
  kCanPopFrame = 1ULL << 8,
  kCanRedefineClasses = 1ULL << 9,
  kCanSignalThread = 1ULL << 10,
  kCanGetSourceFileName = 1ULL << 11,
  kCanGetLineNumbers = 1ULL << 12,
  kCanGetSourceDebugExtension = 1ULL << 13,
  kCanAccessLocalVariables = 1ULL << 14,
  kCanMaintainOriginalMethodOrder = 1ULL << 15,
  kCanGenerateSingleStepEvents = 1ULL << 16,
  kCanGenerateExceptionEvents = 1ULL << 17,
  kCanGenerateFramePopEvents = 1ULL << 18,
  kCanGenerateBreakpointEvents = 1ULL << 19,
  kCanSuspend = 1ULL << 20,
  kCanRedefineAnyClass = 1ULL << 21,
  kCanGetCurrentThreadCpuTime = 1ULL << 22,
  kCanGetThreadCpuTime = 1ULL << 23,
  kCanGenerateMethodEntryEvents = 1ULL << 24,
  kCanGenerateMethodExitEvents = 1ULL << 25,
  kCanGenerateAllClassHookEvents = 1ULL << 26,
  kCanGenerateCompiledMethodLoadEvents = 1ULL << 27,
  kCanGenerateMonitorEvents = 1ULL << 28,
  kCanGenerateVmObjectAllocEvents = 1ULL << 29,
  kCanGenerateNativeMethodBindEvents = 1ULL << 30,
  kCanGenerateGarbageCollectionEvents = 1ULL << 31,
  kCanGenerateObjectFreeEvents = 1ULL << 32,
  kCanForceEarlyReturn = 1ULL << 33,
  kCanGetOwnedMonitorStackDepthInfo = 1ULL << 34,
  kCanGetConstantPool = 1ULL << 35,
  kCanSetNativeMethodPrefix = 1ULL << 36,
  kCanRetransformClasses = 1ULL << 37,
  kCanRetransformAnyClass = 1ULL << 38,
  kCanGenerateResourceExhaustionHeapEvents = 1ULL << 39,
  kCanGenerateResourceExhaustionThreadsEvents = 1ULL << 40,
  kCanGenerateEarlyVmstart = 1ULL << 41,
  kCanGenerateEarlyClassHookEvents = 1ULL << 42,
  kCanGenerateSampledObjectAllocEvents = 1ULL << 43,
  kCanSupportVirtualThreads = 1ULL << 44,
};

inline constexpr uint64_t kCanHookEarlyClasses =
    kCanGenerateAllClassHookEvents | kCanGenerateEarlyClassHookEvents;

using EventSet = uint64_t;

constexpr EventSet bit_of(jvmtiEvent event) {
  return EventSet{1} << (event - JVMTI_MIN_EVENT_TYPE_VAL);
}

// It is never deleted, so the list of them can be read without a lock.
struct Environment : jvmtiEnv {
  bool has(uint64_t wanted) const { return (capabilities & wanted) == wanted; }
  bool has_callback(jvmtiEvent event) const;

  std::atomic<Environment*> next = nullptr;  // In the order of their creation.
  std::atomic<bool> is_disposed = false;
  std::atomic<uint64_t> capabilities = 0;
  std::atomic<EventSet> events = 0;  // Those enabled for all threads.
  AllCallbacks callbacks{};
  const void* local_storage = nullptr;
  std::vector<std::string> native_prefixes;  // Guarded by `state_mutex`.
  TagTable tags;
};

Environment& add_environment();
Environment* first_environment();

template <typename Visit>
void for_each_environment(Visit visit) {
  for (Environment* env = first_environment(); env != nullptr; env = env->next) {
    if (!env->is_disposed) visit(*env);
  }
}

// That of the JDK's release, on which the debugger's library insists.
jint version();

inline constinit std::atomic<jvmtiPhase> phase = JVMTI_PHASE_ONLOAD;
// From then on, an environment that asked for an early start is in the start phase.
inline constinit std::atomic<bool> has_started_early = false;
jvmtiPhase phase_of(const Environment& env);

// Guards the small tables of this folder. It is never held across a safepoint or a callback.
inline constinit std::mutex state_mutex;

}  // namespace bromo::jvmti
