// java.lang.ref, and the methods of java.lang.Runtime that concern the heap.
#include "base/options.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "gc/memory/object_slots.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "loading/unloading.h"

namespace bromo {
namespace {

Object* get(Thread& thread, Handle<> reference) { return load_referent(reference.get()); }

// Neither of these two hands the referent to the program, so neither has a barrier to keep it
// alive.
bool refers_to(Thread& thread, Handle<> reference, Handle<> object) {
  return load_reference(gc::referent_slot(reference.get())) == object.get();
}

void clear(Thread& thread, Handle<> reference) {
  *gc::referent_slot(reference.get()) = CompressedRef::kNull;
}

constexpr Builtin kBuiltins[] = {
    builtin<get>("get", "()Ljava/lang/Object;"),
    builtin<clear>("clear0", "()V"),
    builtin<refers_to>("refersTo0", "(Ljava/lang/Object;)Z"),
};

}  // namespace

Builtins referent_builtins() { return kBuiltins; }

BROMO_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  VmEntry vm(env);
  return refers_to(vm.thread, to_handle(reference), to_handle(object));
}

BROMO_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return JVM_ReferenceRefersTo(env, reference, object);
}

BROMO_EXPORT void JVM_ReferenceClear(JNIEnv* env, jobject reference) {
  VmEntry vm(env);
  clear(vm.thread, to_handle(reference));
}

BROMO_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv* env) {
  VmEntry vm(env);
  return heap::has_pending_references();
}

BROMO_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv* env) {
  VmEntry vm(env);
  return vm.local(heap::take_pending_references());
}

BROMO_EXPORT void JVM_WaitForReferencePendingList(JNIEnv* env) {
  VmEntry vm(env);
  heap::wait_for_pending_references(vm.thread);
}

BROMO_EXPORT void JVM_GC() {
  if (options().disable_explicit_gc) return;
  VmEntry vm;
  heap::collect(vm.thread, GcCause::kSystemGc);
  release_unloaded_memory();
}

BROMO_EXPORT jlong JVM_MaxObjectInspectionAge() { return heap::millis_since_full_collection(); }

BROMO_EXPORT jlong JVM_TotalMemory() {
  VmEntry vm;
  return static_cast<jlong>(heap::usage().committed);
}

BROMO_EXPORT jlong JVM_FreeMemory() {
  VmEntry vm;
  MemoryUsage usage = heap::usage();
  return static_cast<jlong>(usage.committed - usage.used);
}

BROMO_EXPORT jlong JVM_MaxMemory() { return static_cast<jlong>(heap::usage().max); }

}  // namespace bromo
