#include "jdk/jni/vm_entry.h"

#include "gc/barrier.h"
#include "jdk/jni/local_references.h"
#include "threads/safepoint.h"

namespace bromo {

Handle<> resolve_weak_reference(jobject reference) {
  Object** slot = pointer_at<Object*>(address_of(reference) - kWeakReferenceTag);
  return Thread::current()->handle(load_weak_root(slot));
}

VmEntry::VmEntry(JNIEnv* env) : thread(thread_of(env)) {
  thread.become_running();
  if (thread.is_suspended) [[unlikely]]
    wait_while_suspended(thread);
  handle_top_ = thread.handle_top;
  if (thread.has_pending_exception()) [[unlikely]]
    earlier_exception_ = thread.take_exception();
}

VmEntry::VmEntry() : VmEntry(env_of(*Thread::current())) {}

VmEntry::~VmEntry() {
  if (!thread.has_pending_exception()) thread.pending_exception = earlier_exception_.get();
  thread.handle_top = handle_top_;
  thread.become_safe();
}

jobject VmEntry::make_result(Object* object) {
  if (thread.has_pending_exception()) return nullptr;
  thread.pending_exception = std::exchange(earlier_exception_, nullptr).get();
  thread.handle_top = handle_top_;
  jobject result = new_local_reference(thread, object);
  handle_top_ = thread.handle_top;
  return result;
}

}  // namespace bromo
