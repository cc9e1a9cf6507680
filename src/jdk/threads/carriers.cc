// The natives that JDK 21 added to Thread, for carriers of virtual threads and for scoped values.
#include <atomic>

#include "base/jdk_release.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/stack/frame_values.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit BootClass thread_class{"java/lang/Thread"};
constinit BootClass carrier_class{"java/lang/ScopedValue$Carrier"};

Object* carrier_thread(Thread& thread) { return thread.thread_object; }

void set_current_thread(Thread& thread, Handle<> carrier, Handle<> current) {
  thread.current_thread_object = current.get();
}

Object* scoped_value_cache(Thread& thread) { return thread.scoped_value_cache; }

void set_scoped_value_cache(Thread& thread, Handle<> cache) {
  thread.scoped_value_cache = cache.get();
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

constexpr Builtin kBuiltins[] = {
    builtin<carrier_thread>("currentCarrierThread", "()Ljava/lang/Thread;"),
    builtin<set_current_thread>("setCurrentThread", "(Ljava/lang/Thread;)V"),
    builtin<scoped_value_cache>("scopedValueCache", "()[Ljava/lang/Object;"),
    builtin<set_scoped_value_cache>("setScopedValueCache", "([Ljava/lang/Object;)V"),
    builtin<materialize>("ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V"),
};

}  // namespace

Builtins carrier_builtins() { return kBuiltins; }

BROMO_EXPORT jobject JVM_CurrentCarrierThread(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local(carrier_thread(vm.thread));
}

BROMO_EXPORT void JVM_SetCurrentThread(JNIEnv* env, jobject carrier, jobject current) {
  VmEntry vm(env);
  set_current_thread(vm.thread, to_handle(carrier), to_handle(current));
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

}  // namespace bromo
