// JNI's operations on objects, their monitors, and direct buffers.

#include "jdk/jni/table/groups.h"
#include "jdk/natives/direct_buffers.h"
#include "jdk/natives/object_access.h"
#include "objects/exceptions.h"
#include "threads/monitor.h"

namespace bromo::jni {
namespace {

jobject alloc_object(JNIEnv* env, jclass cls) {
  VmEntry vm(env);
  return vm.local(instantiate(vm.thread, to_class(cls)));
}

jclass get_object_class(JNIEnv* env, jobject object) {
  VmEntry vm(env);
  return vm.local<jclass>(to_handle(object)->cls()->mirror());
}

jboolean is_instance_of(JNIEnv* env, jobject reference, jclass mirror) {
  VmEntry vm(env);
  const Handle<> object = to_handle(reference);
  return object.is_null() || object->cls()->is_subtype_of(to_class(mirror));
}

jboolean is_same_object(JNIEnv* env, jobject first, jobject second) {
  VmEntry vm(env);
  return to_handle(first).get() == to_handle(second).get();
}

jint monitor_enter(JNIEnv* env, jobject reference) {
  VmEntry vm(env);
  const Handle<> object = to_handle(reference);
  if (object.is_null()) return to_status(raise(vm.thread, Throwable::kNullPointer));
  monitor::enter(vm.thread, object, monitor::Origin::kJni);
  return JNI_OK;
}

jint monitor_exit(JNIEnv* env, jobject reference) {
  VmEntry vm(env);
  const Handle<> object = to_handle(reference);
  if (object.is_null()) return to_status(raise(vm.thread, Throwable::kNullPointer));
  if (monitor::exit(vm.thread, object.get(), monitor::Origin::kJni)) return JNI_OK;
  return to_status(
      raise(vm.thread, Throwable::kIllegalMonitorState, "current thread is not owner"));
}

jobject new_direct_byte_buffer(JNIEnv* env, void* address, jlong capacity) {
  VmEntry vm(env);
  return vm.local(new_direct_buffer(vm.thread, address, capacity));
}

void* get_direct_buffer_address(JNIEnv* env, jobject buffer) {
  VmEntry vm(env);
  return direct_buffer_memory(to_handle(buffer).get()).address;
}

jlong get_direct_buffer_capacity(JNIEnv* env, jobject buffer) {
  VmEntry vm(env);
  return direct_buffer_memory(to_handle(buffer).get()).capacity;
}

}  // namespace

void add_object_functions(Table& table) {
  table.AllocObject = alloc_object;
  table.GetObjectClass = get_object_class;
  table.IsInstanceOf = is_instance_of;
  table.IsSameObject = is_same_object;
  table.MonitorEnter = monitor_enter;
  table.MonitorExit = monitor_exit;
  table.NewDirectByteBuffer = new_direct_byte_buffer;
  table.GetDirectBufferAddress = get_direct_buffer_address;
  table.GetDirectBufferCapacity = get_direct_buffer_capacity;
}

}  // namespace bromo::jni
