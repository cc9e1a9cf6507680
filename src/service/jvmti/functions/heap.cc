// Objects, their tags, and walks of the heap.

#include "gc/heap.h"

#include <unordered_set>

#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/heap/freed_objects.h"
#include "service/jvmti/heap/heap_walk.h"
#include "service/jvmti/profiling/allocation_events.h"
#include "threads/monitor.h"

namespace bromo::jvmti {
namespace {

jvmtiError get_size(Call& call, ObjectArgument object, jlong& size) {
  size = static_cast<jlong>(size_of(object.get()));
  return kOk;
}

jvmtiError get_hash(Call& call, ObjectArgument object, jint& hash) {
  hash = identity_hash(call.thread, object.get());
  return kOk;
}

jvmtiError get_tag(Call& call, ObjectArgument object, jlong& tag) {
  tag = call.env.tags.get(object.get());
  return kOk;
}

jvmtiError set_tag(Call& call, ObjectArgument object, jlong tag) {
  call.env.tags.set(call.thread, object.get(), tag);
  return kOk;
}

jvmtiError get_tagged(Call& call, jint tag_count, const jlong& first_tag, jint& count,
                      jobject** objects, jlong** tags) {
  if (tag_count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const std::unordered_set<jlong> wanted(&first_tag, &first_tag + tag_count);
  if (wanted.contains(0)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<Object*> found;
  std::vector<jlong> found_tags;
  call.env.tags.for_each([&](Object* object, jlong tag) {
    if (!wanted.contains(tag)) return;
    found.push_back(object);
    found_tags.push_back(tag);
  });
  count = static_cast<jint>(found.size());
  if (objects != nullptr) call.give_all(count, *objects, found);
  if (tags != nullptr) give_array<jlong>(count, *tags, found_tags);
  return kOk;
}

jvmtiError collect(Call& call) {
  heap::collect(call.thread, GcCause::kInspection);
  post_freed_objects(call.thread);
  return kOk;
}

jvmtiError walk(Call& call, jint filter, Handle<> only, const jvmtiHeapCallbacks& callbacks,
                const void* user_data,
                FunctionRef<void(const WorldStopped&, const WalkRequest&)> run) {
  if (only && !is_class_object(only)) return JVMTI_ERROR_INVALID_CLASS;
  const WorldStopped pause(call.thread);
  run(pause, {call.env.tags, filter, only ? only.as<Mirror>()->mirrored() : nullptr, callbacks,
              const_cast<void*>(user_data)});
  return kOk;
}

jvmtiError iterate(Call& call, jint filter, Handle<> only, const jvmtiHeapCallbacks& callbacks,
                   const void* user_data) {
  return walk(call, filter, only, callbacks, user_data,
              [](auto& pause, auto& request) { visit_all_objects(pause, request); });
}

jvmtiError follow(Call& call, jint filter, Handle<> only, Handle<> start,
                  const jvmtiHeapCallbacks& callbacks, const void* user_data) {
  return walk(call, filter, only, callbacks, user_data,
              [&](auto& pause, auto& request) { follow_references(pause, request, start.get()); });
}

jvmtiError set_interval(Environment& env, jint bytes) {
  if (bytes < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  set_sampling_interval(bytes);
  return kOk;
}

}  // namespace

void add_heap_functions(Table& table) {
  bind<get_size>(table.GetObjectSize);
  bind<get_hash>(table.GetObjectHashCode);
  bind<get_tag, kCanTagObjects>(table.GetTag);
  bind<set_tag, kCanTagObjects>(table.SetTag);
  bind<get_tagged, kCanTagObjects>(table.GetObjectsWithTags);
  bind<collect>(table.ForceGarbageCollection);
  bind<iterate, kCanTagObjects>(table.IterateThroughHeap);
  bind<follow, kCanTagObjects>(table.FollowReferences);
  bind<set_interval, kCanGenerateSampledObjectAllocEvents>(table.SetHeapSamplingInterval);
}

}  // namespace bromo::jvmti
