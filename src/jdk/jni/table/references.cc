// JNI's local, global and weak global references.

#include "jdk/jni/local_references.h"
#include "jdk/jni/table/groups.h"
#include "model/root_table.h"
#include "objects/exceptions.h"

namespace bromo::jni {
namespace {

bool is_weak(jobject reference) { return (address_of(reference) & kWeakReferenceTag) != 0; }

Object** slot_of(jobject reference) {
  return pointer_at<Object*>(address_of(reference) & ~kWeakReferenceTag);
}

jobject new_root(JNIEnv* env, jobject reference, RootTable& roots, Address tag) {
  VmEntry vm(env);
  Object* object = to_handle(reference).get();
  if (object == nullptr) return nullptr;
  return pointer_at<_jobject>(address_of(roots.add(object)) | tag);
}

jobject new_global_ref(JNIEnv* env, jobject reference) {
  return new_root(env, reference, global_roots(), 0);
}

jweak new_weak_global_ref(JNIEnv* env, jobject reference) {
  return new_root(env, reference, weak_roots(), kWeakReferenceTag);
}

void delete_global_or_weak_ref(JNIEnv* env, jobject reference) {
  if (reference == nullptr) return;
  VmEntry vm(env);
  (is_weak(reference) ? weak_roots() : global_roots()).remove(slot_of(reference));
}

jobject new_local_ref(JNIEnv* env, jobject reference) {
  VmEntry vm(env);
  return vm.local(to_handle(reference));
}

void delete_local_ref(JNIEnv* env, jobject reference) {
  if (reference == nullptr) return;
  const RunningScope running(thread_of(env));
  delete_local_reference(thread_of(env), reference);
}

jint ensure_local_capacity(JNIEnv* env, jint capacity) {
  VmEntry vm(env);
  if (capacity < 0) return JNI_ERR;
  if (static_cast<size_t>(capacity) < vm.thread.free_handles()) return JNI_OK;
  vm.finish(raise(vm.thread, Throwable::kOutOfMemoryError, "No room for {} JNI local references",
                  capacity));
  return JNI_ENOMEM;
}

jint push_frame(JNIEnv* env, jint capacity) {
  if (const jint status = ensure_local_capacity(env, capacity); status != JNI_OK) return status;
  const RunningScope running(thread_of(env));
  push_local_frame(thread_of(env));
  return JNI_OK;
}

jobject pop_frame(JNIEnv* env, jobject result) {
  Thread& thread = thread_of(env);
  const RunningScope running(thread);
  Object* object = to_handle(result).get();
  pop_local_frame(thread);
  return new_local_reference(thread, object);
}

jobjectRefType get_object_ref_type(JNIEnv* env, jobject reference) {
  VmEntry vm(env);
  return kind_of_reference(vm.thread, reference);
}

}  // namespace

void add_reference_functions(Table& table) {
  table.NewGlobalRef = new_global_ref;
  table.DeleteGlobalRef = delete_global_or_weak_ref;
  table.NewWeakGlobalRef = new_weak_global_ref;
  table.DeleteWeakGlobalRef = delete_global_or_weak_ref;
  table.NewLocalRef = new_local_ref;
  table.DeleteLocalRef = delete_local_ref;
  table.EnsureLocalCapacity = ensure_local_capacity;
  table.PushLocalFrame = push_frame;
  table.PopLocalFrame = pop_frame;
  table.GetObjectRefType = get_object_ref_type;
}

}  // namespace bromo::jni
