#include "objects/java_thread.h"

#include <atomic>

#include "base/jdk_release.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo::java_thread {
namespace {

constexpr std::string_view kThread = "java/lang/Thread";

constinit JavaField<Thread*> eetop_field{kThread, "eetop"};
constinit JavaField name_field{kThread, "name"};
constinit JavaField<int64_t> id_field{kThread, "tid"};
constinit JavaField park_blocker_field{kThread, "parkBlocker"};
constinit JavaField<bool> interrupted_field{kThread, "interrupted"};
constinit JavaField holder_field{kThread, "holder"};

// A field that only platform threads have. Where there are virtual ones too, it is in a holder,
// which a thread has once its constructor has run.
template <typename T>
class PlatformField {
 public:
  constexpr explicit PlatformField(std::string_view name)
      : in_thread_(kThread, name), in_holder_("java/lang/Thread$FieldHolder", name) {}

  T get(Object* thread_object) {
    if (!jdk_release().has_virtual_threads) return in_thread_.get(thread_object);
    Object* holder = holder_field.get(thread_object);
    return holder != nullptr ? in_holder_.get(holder) : T{};
  }

  void set(Object* thread_object, T value) {
    if (!jdk_release().has_virtual_threads) return in_thread_.set(thread_object, value);
    if (Object* holder = holder_field.get(thread_object)) in_holder_.set(holder, value);
  }

 private:
  JavaField<T> in_thread_, in_holder_;
};

constinit PlatformField<Object*> group_field{"group"};
constinit PlatformField<bool> daemon_field{"daemon"};
constinit PlatformField<int32_t> priority_field{"priority"};
constinit PlatformField<int64_t> stack_size_field{"stackSize"};
constinit PlatformField<ThreadStatus> status_field{"threadStatus"};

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
Object* group(Object* thread_object) { return group_field.get(thread_object); }
int64_t stack_size(Object* thread_object) { return stack_size_field.get(thread_object); }
void set_daemon(Object* thread_object, bool value) { daemon_field.set(thread_object, value); }
void set_priority(Object* thread_object, int32_t value) {
  priority_field.set(thread_object, value);
}

Object* park_blocker(Object* thread_object) { return park_blocker_field.get(thread_object); }

ThreadStatus status(Object* thread_object) { return status_field.get(thread_object); }
void set_status(Object* thread_object, ThreadStatus status) {
  status_field.set(thread_object, status);
}

bool is_interrupted(Object* thread_object) { return interrupted_field.get(thread_object); }
void set_interrupted(Object* thread_object) { interrupted_field.set(thread_object, true); }
void clear_interrupted(Object* thread_object) {
  interrupted_field.set(thread_object, false);
  std::atomic_thread_fence(std::memory_order_seq_cst);  // The field is volatile.
}

}  // namespace bromo::java_thread
