// The walks of the heap that JVMTI 1.0 had, and that later ones have superseded.

#include "gc/heap.h"
#include "loading/loader.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/heap/heap_walk.h"

namespace bromo::jvmti {
namespace {

// Unlike IterateThroughHeap, it takes in subclasses.
jvmtiError iterate_instances(Call& call, Class& cls, jvmtiHeapObjectFilter filter,
                             jvmtiHeapObjectCallback callback, const void* user_data) {
  if (callback == nullptr) return JVMTI_ERROR_NULL_POINTER;
  const WorldStopped pause(call.thread);
  std::vector<Object*> objects;
  heap::for_each_object(pause, [&](Object* object) {
    if (!cls.is_primitive() && object->cls()->is_subtype_of(cls)) objects.push_back(object);
  });
  TagTable& tags = call.env.tags;
  for (Object* object : objects) {
    jlong tag = tags.get(object);
    if (filter == (tag == 0 ? JVMTI_HEAP_OBJECT_TAGGED : JVMTI_HEAP_OBJECT_UNTAGGED)) continue;
    const jvmtiIterationControl control =
        callback(tags.get(object->cls()->mirror()), static_cast<jlong>(size_of(object)), &tag,
                 const_cast<void*>(user_data));
    tags.set(call.thread, object, tag);
    if (control == JVMTI_ITERATION_ABORT) break;
  }
  return kOk;
}

jvmtiError iterate_all_instances(Call& call, jvmtiHeapObjectFilter filter,
                                 jvmtiHeapObjectCallback callback, const void* user_data) {
  Class& object_class = *find_loaded_class(boot_loader(), "java/lang/Object");
  return iterate_instances(call, object_class, filter, callback, user_data);
}

// Passes on what FollowReferences finds. Any of the callbacks may be null.
struct ReferenceAdapter {
  jvmtiHeapRootCallback on_root;
  jvmtiStackReferenceCallback on_stack_root;
  jvmtiObjectReferenceCallback on_reference;
  void* user_data;
};

// The kinds of roots are in the same order in both versions.
jvmtiIterationControl report_root(const ReferenceAdapter& to, jvmtiHeapReferenceKind kind,
                                  const jvmtiHeapReferenceInfo* info, jlong class_tag, jlong size,
                                  jlong* tag) {
  const auto root_kind = static_cast<jvmtiHeapRootKind>(kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL +
                                                        JVMTI_HEAP_ROOT_JNI_GLOBAL);
  const bool is_variable = kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL;
  if (!is_variable && kind != JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
    if (to.on_root == nullptr) return JVMTI_ITERATION_CONTINUE;
    return to.on_root(root_kind, class_tag, size, tag, to.user_data);
  }
  if (to.on_stack_root == nullptr) return JVMTI_ITERATION_CONTINUE;
  const jvmtiHeapReferenceInfoStackLocal& local = info->stack_local;  // A JNI local starts alike.
  return to.on_stack_root(root_kind, class_tag, size, tag, local.thread_tag, local.depth,
                          local.method, is_variable ? local.slot : -1, to.user_data);
}

jint adapt(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag,
           jlong referrer_class_tag, jlong size, jlong* tag, jlong* referrer_tag, jint length,
           void* adapter) {
  const auto& to = *static_cast<const ReferenceAdapter*>(adapter);
  jvmtiIterationControl control = JVMTI_ITERATION_CONTINUE;
  if (referrer_tag == nullptr) {
    control = report_root(to, kind, info, class_tag, size, tag);
  } else if (to.on_reference == nullptr) {
    control = JVMTI_ITERATION_IGNORE;
  } else {
    const auto old_kind = kind == JVMTI_HEAP_REFERENCE_SUPERCLASS
                              ? JVMTI_REFERENCE_CLASS
                              : static_cast<jvmtiObjectReferenceKind>(kind);
    control = to.on_reference(old_kind, class_tag, size, tag, *referrer_tag,
                              info == nullptr ? -1 : info->field.index, to.user_data);
  }
  if (control == JVMTI_ITERATION_ABORT) return JVMTI_VISIT_ABORT;
  return control == JVMTI_ITERATION_CONTINUE ? JVMTI_VISIT_OBJECTS : 0;
}

jvmtiError follow(Call& call, Handle<> start, ReferenceAdapter adapter) {
  const jvmtiHeapCallbacks callbacks = {.heap_reference_callback = adapt};
  const WorldStopped pause(call.thread);
  follow_references(pause, {call.env.tags, 0, nullptr, callbacks, &adapter}, start.get());
  return kOk;
}

jvmtiError follow_roots(Call& call, jvmtiHeapRootCallback on_root,
                        jvmtiStackReferenceCallback on_stack_root,
                        jvmtiObjectReferenceCallback on_reference, const void* user_data) {
  return follow(call, nullptr,
                {on_root, on_stack_root, on_reference, const_cast<void*>(user_data)});
}

jvmtiError follow_object(Call& call, ObjectArgument start,
                         jvmtiObjectReferenceCallback on_reference, const void* user_data) {
  if (on_reference == nullptr) return JVMTI_ERROR_NULL_POINTER;
  return follow(call, start, {nullptr, nullptr, on_reference, const_cast<void*>(user_data)});
}

}  // namespace

void add_first_heap_functions(Table& table) {
  bind<iterate_instances, kCanTagObjects>(table.IterateOverInstancesOfClass);
  bind<iterate_all_instances, kCanTagObjects>(table.IterateOverHeap);
  bind<follow_roots, kCanTagObjects>(table.IterateOverReachableObjects);
  bind<follow_object, kCanTagObjects>(table.IterateOverObjectsReachableFromObject);
}

}  // namespace bromo::jvmti
