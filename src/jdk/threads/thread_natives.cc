// The native methods of java.lang.Thread.
#include <sched.h>

#include <vector>

#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/threads/blocking.h"
#include "jdk/threads/census.h"
#include "jdk/threads/life.h"
#include "objects/exceptions.h"
#include "objects/java_arrays.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

constinit BootClass thread_class{"java/lang/Thread"};

Object* current_thread(Thread& thread) { return thread.current_thread_object; }

Result<bool> holds_lock(Thread& thread, Handle<> object) {
  if (!object) return raise(thread, Throwable::kNullPointer);
  return monitor::is_held(thread, object.get());
}

Result<Handle<Array>> all_threads(Thread& thread) {
  std::vector<Handle<>> alive;
  for_each_thread(thread, [&](Thread& each) {
    if (each.thread_object == nullptr || each.status == ThreadStatus::kTerminated) return;
    if (!census::is_attaching(each)) alive.push_back(thread.handle(each.thread_object));
  });
  return new_array_of(thread, thread_class, alive);
}

// The end of the pause makes the target's next poll fail, so that it sees the change.
void change_in_pause(Thread& thread, jobject target_object, FunctionRef<void(Thread&)> change) {
  WorldStopped pause(thread);
  if (Thread* target = java_thread::thread_of(to_handle(target_object).get())) change(*target);
}

constexpr Builtin kBuiltins[] = {
    builtin<current_thread>("currentThread", "()Ljava/lang/Thread;"),
    builtin<holds_lock>("holdsLock", "(Ljava/lang/Object;)Z"),
    builtin<sleep_for>("sleep0", "(J)V"),  // JDK 21 would pass its nanoseconds to JVM_Sleep.
};

}  // namespace

Builtins thread_builtins() { return kBuiltins; }

BROMO_EXPORT jobject JVM_CurrentThread(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local(current_thread(vm.thread));
}

BROMO_EXPORT jboolean JVM_HoldsLock(JNIEnv* env, jclass, jobject object) {
  VmEntry vm(env);
  return holds_lock(vm.thread, to_handle(object)).value_or(false);
}

BROMO_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local<jobjectArray>(all_threads(vm.thread));
}

BROMO_EXPORT void JVM_StartThread(JNIEnv* env, jobject thread) {
  VmEntry vm(env);
  vm.finish(start_java_thread(vm.thread, to_handle(thread)));
}

BROMO_EXPORT void JVM_Yield(JNIEnv*, jclass) { sched_yield(); }

BROMO_EXPORT void JVM_Sleep(JNIEnv* env, jclass, jlong millis) {
  VmEntry vm(env);
  vm.finish(sleep_for(vm.thread, saturated_nanos(millis)));
}

BROMO_EXPORT void JVM_SleepNanos(JNIEnv* env, jclass, jlong nanos) {
  VmEntry vm(env);
  vm.finish(sleep_for(vm.thread, nanos));
}

// Java has set the flag already.
BROMO_EXPORT void JVM_Interrupt(JNIEnv* env, jobject thread) {
  VmEntry vm(env);
  if (Thread* target = java_thread::thread_of(to_handle(thread).get())) wake(*target);
}

BROMO_EXPORT void JVM_StopThread(JNIEnv* env, jobject thread, jobject exception) {
  VmEntry vm(env);
  if (to_handle(thread).get() == vm.thread.thread_object) {
    return vm.finish(vm.thread.rethrow(to_handle(exception)));
  }
  if (java_thread::thread_of(to_handle(thread).get()) == nullptr) {
    stop_before_start(to_handle(thread).get());
  }
  change_in_pause(vm.thread, thread,
                  [&](Thread& target) { stop_thread(target, to_handle(exception).get()); });
}

BROMO_EXPORT void JVM_SuspendThread(JNIEnv* env, jobject thread) {
  VmEntry vm(env);
  change_in_pause(vm.thread, thread, [](Thread& target) { target.is_suspended = true; });
  wait_while_suspended(vm.thread);
}

BROMO_EXPORT void JVM_ResumeThread(JNIEnv* env, jobject thread) {
  VmEntry vm(env);
  Thread* target = java_thread::thread_of(to_handle(thread).get());
  if (target != nullptr && target->is_suspended.exchange(false)) target->wake_up.unpark();
}

// An unprivileged process on Linux cannot raise a priority again, so Java's are advisory.
BROMO_EXPORT void JVM_SetThreadPriority(JNIEnv* env, jobject thread, jint priority) {
  VmEntry vm(env);
  java_thread::set_priority(to_handle(thread).get(), priority);
}

BROMO_EXPORT void JVM_SetNativeThreadName(JNIEnv* env, jobject thread, jstring name) {
  VmEntry vm(env);
  if (to_handle(thread).get() != vm.thread.thread_object) return;
  os::name_current_thread(string_text(to_handle(name).get()));
}

}  // namespace bromo
