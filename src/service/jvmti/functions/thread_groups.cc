// Thread groups.

#include "base/jdk_release.h"
#include "jdk/threads/life.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"
#include "service/jvmti/functions/threads.h"

namespace bromo::jvmti {
namespace {

constexpr std::string_view kGroup = "java/lang/ThreadGroup";
constinit BootClass group_class{kGroup};
constinit JavaField<> parent{kGroup, "parent"};
constinit JavaField<> name{kGroup, "name"};
constinit JavaField<int32_t> max_priority{kGroup, "maxPriority"};
constinit JavaField<bool> is_daemon{kGroup, "daemon"};
constinit JavaField<Array*> subgroups{kGroup, "groups"};
constinit JavaMethod list_subgroups{kGroup, "subgroupsAsArray", "()[Ljava/lang/ThreadGroup;"};

bool is_group(Handle<> object) {
  return !object.is_null() && group_class.is_superclass_of(*object->cls());
}

jvmtiError get_top_groups(Call& call, jint& count, jthreadGroup*& groups) {
  call.give_all(count, groups, std::array{system_thread_group()});
  return kOk;
}

jvmtiError get_info(Call& call, Handle<> group, jvmtiThreadGroupInfo& info) {
  if (!is_group(group)) return JVMTI_ERROR_INVALID_THREAD_GROUP;
  call.give(info.parent, parent.get(group));
  info.name = name.get(group) == nullptr ? nullptr : copy_text(string_text(name.get(group)));
  info.max_priority = max_priority.get(group);
  info.is_daemon = is_daemon.get(group);
  return kOk;
}

// It may be null, or have nulls. Later JDKs hold most subgroups weakly, in a second array.
Result<Handle<Array>> subgroups_of(Thread& thread, Handle<> group) {
  if (jdk_release().has_virtual_threads) return list_subgroups.call<Handle<Array>>(thread, group);
  return thread.handle(subgroups.get(group));
}

jvmtiError get_children(Call& call, Handle<> group, jint& thread_count, jthread*& threads,
                        jint& group_count, jthreadGroup*& groups) {
  if (!is_group(group)) return JVMTI_ERROR_INVALID_THREAD_GROUP;
  const Result<Handle<Array>> listed = subgroups_of(call.thread, group);
  if (!listed.ok()) return JVMTI_ERROR_OUT_OF_MEMORY;
  std::vector<Object*> members = live_thread_objects(call.thread);
  std::erase_if(members, [&](Object* each) { return java_thread::group(each) != group.get(); });
  call.give_all(thread_count, threads, members);

  std::vector<Object*> children;
  Array* array = listed.value().get();
  for (int32_t i = 0; array != nullptr && i < array->length(); i++) {
    if (Object* child = load_element(array, i)) children.push_back(child);
  }
  call.give_all(group_count, groups, children);
  return kOk;
}

}  // namespace

void add_thread_group_functions(Table& table) {
  bind<get_top_groups>(table.GetTopThreadGroups);
  bind<get_info>(table.GetThreadGroupInfo);
  bind<get_children>(table.GetThreadGroupChildren);
}

}  // namespace bromo::jvmti
