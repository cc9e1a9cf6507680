#include "objects/java_thread.h"

#include <atomic>

#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo::java_thread {
namespace {

constexpr std::string_view kThread = "java/lang/Thread";

constinit JavaField<Thread*> eetop_field{kThread, "eetop"};
constinit JavaField name_field{kThread, "name"};
constinit JavaField<int64_t> id_field{kThread, "tid"};
constinit JavaField<bool> daemon_field{kThread, "daemon"};
constinit JavaField<int32_t> priority_field{kThread, "priority"};
constinit JavaField park_blocker_field{kThread, "parkBlocker"};
constinit JavaField<ThreadStatus> status_field{kThread, "threadStatus"};
constinit JavaField<bool> interrupted_field{kThread, "interrupted"};

}  // namespace

Thread* thread_of(Object* thread_object) { return eetop_field.get(thread_object); }

void set_thread(Object* thread_object, Thread* thread) {
  std::atomic_thread_fence(std::memory_order_release);
  eetop_field.set(thread_object, thread);
}

std::string name(Object* thread_object) {
  Object* string = name_field.get(thread_object);
  return string == nullptr ? "" : string_text(string);
}

int64_t id(Object* thread_object) { return id_field.get(thread_object); }
bool is_daemon(Object* thread_object) { return daemon_field.get(thread_object); }
int32_t priority(Object* thread_object) { return priority_field.get(thread_object); }
Object* group(Object* thread_object) {
  static constinit JavaField<> group_field{kThread, "group"};
  return group_field.get(thread_object);
}

Object* park_blocker(Object* thread_object) { return park_blocker_field.get(thread_object); }

ThreadStatus status(Object* thread_object) { return status_field.get(thread_object); }
void set_status(Object* thread_object, ThreadStatus status) {
  status_field.set(thread_object, status);
}

bool is_interrupted(Object* thread_object) { return interrupted_field.get(thread_object); }
void clear_interrupted(Object* thread_object) {
  interrupted_field.set(thread_object, false);
  std::atomic_thread_fence(std::memory_order_seq_cst);  // The field is volatile.
}

}  // namespace bromo::java_thread
