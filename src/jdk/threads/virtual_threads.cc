// The natives that JDK 21 added to Thread for virtual threads and scoped values. The VM has no
// continuations, so the library gives each virtual thread a platform thread, and mounts none.
#include <atomic>

#include "base/jdk_release.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/stack/frame_values.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit JavaField<> scoped_value_cache_field{"java/lang/Thread", "vm_scoped_value_cache"};
constinit BootClass thread_class{"java/lang/Thread"};
constinit BootClass carrier_class{"java/lang/ScopedValue$Carrier"};

Object* carrier_thread(Thread& thread) { return thread.thread_object; }

Object* scoped_value_cache(Thread& thread) {
  return scoped_value_cache_field.get(thread.thread_object);
}

void set_scoped_value_cache(Thread& thread, Handle<> cache) {
  scoped_value_cache_field.set(thread.thread_object, cache.get());
}

// Each `runWith` method takes the bindings as its first parameter, and keeps them live.
Object* find_scoped_value_bindings(Thread& thread) {
  constexpr uint32_t kBindingsLocal = 1;
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    const Class& holder = *frames.method().holder;
    if (frames.method().name() != "runWith") continue;
    if (!thread_class.is(holder) && !carrier_class.is(holder)) continue;
    if (Object* bindings = read_reference_local(frames, kBindingsLocal)) return bindings;
  }
  return nullptr;
}

// The call itself is what keeps the compiler from removing the object.
void materialize(Thread& thread, Handle<> object) {}

void refuse(JNIEnv* env) {
  VmEntry vm(env);
  vm.finish(raise(vm.thread, Throwable::kUnsupportedOperation, "Bromo has no continuations"));
}

constexpr Builtin kBuiltins[] = {
    builtin<carrier_thread>("currentCarrierThread", "()Ljava/lang/Thread;"),
    builtin<scoped_value_cache>("scopedValueCache", "()[Ljava/lang/Object;"),
    builtin<set_scoped_value_cache>("setScopedValueCache", "([Ljava/lang/Object;)V"),
    builtin<materialize>("ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V"),
};

}  // namespace

Builtins virtual_thread_builtins() { return kBuiltins; }

BROMO_EXPORT jobject JVM_CurrentCarrierThread(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local(carrier_thread(vm.thread));
}

BROMO_EXPORT jobject JVM_ScopedValueCache(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local(scoped_value_cache(vm.thread));
}

BROMO_EXPORT void JVM_SetScopedValueCache(JNIEnv* env, jclass, jobject cache) {
  VmEntry vm(env);
  set_scoped_value_cache(vm.thread, to_handle(cache));
}

BROMO_EXPORT jobject JVM_FindScopedValueBindings(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local(find_scoped_value_bindings(vm.thread));
}

BROMO_EXPORT void JVM_EnsureMaterializedForStackWalk_func(JNIEnv* env, jclass, jobject object) {}

// The library takes this for an absolute address, and counts there itself.
BROMO_EXPORT jlong JVM_GetNextThreadIdOffset(JNIEnv* env, jclass) {
  static std::atomic<int64_t> next_id = jdk_release().first_free_thread_id;
  return static_cast<jlong>(address_of(&next_id));
}

BROMO_EXPORT jboolean JVM_IsContinuationsSupported() { return JNI_FALSE; }

// The library imports the rest, but calls them only if it is told that there are continuations.
BROMO_EXPORT void JVM_RegisterContinuationMethods(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_SetCurrentThread(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_SetStackWalkContinuation(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_TakeVirtualThreadListToUnblock(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadStart(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadEnd(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadMount(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadUnmount(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadHideFrames(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadDisableSuspend(JNIEnv* env) { refuse(env); }
BROMO_EXPORT void JVM_VirtualThreadPinnedEvent(JNIEnv* env) { refuse(env); }

}  // namespace bromo
