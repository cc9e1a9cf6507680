// The natives of jdk.internal.vm.Continuation, but for the two that are stubs, and those of
// java.lang.VirtualThread. The work is done in runtime/continuations.
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "objects/exceptions.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/monitors.h"
#include "runtime/continuations/pinning.h"
#include "threads/agent_events.h"
#include "threads/lock_reservation.h"

namespace bromo {
namespace {

// Outside a continuation the count means nothing, but compiled code keeps it all the same.
void pin(Thread& thread) { thread.pin_count++; }

Result<void> unpin(Thread& thread) {
  if (thread.pin_count > 0) {
    thread.pin_count--;
  } else if (thread.mount != nullptr) {
    return raise_message(thread, Throwable::kIllegalState, "not pinned");
  }
  return {};
}

int32_t pin_in_scope(Thread& thread, Handle<> scope) {
  const Mount* last = thread.mount;
  if (last == nullptr) return to_number(Pin::kNone);
  while (last->outer != nullptr && continuation::scope(last->continuation) != scope.get()) {
    last = last->outer;
  }
  return to_number(pin_up_to(thread, *last));
}

void report_start(Thread& thread, Handle<> virtual_thread) {
  thread.mount->virtual_thread = virtual_thread.get();
  if (agent_events != nullptr) agent_events->virtual_thread_started(thread);
}

void report_end(Thread& thread, Handle<> virtual_thread) {
  if (agent_events != nullptr) agent_events->virtual_thread_ending(thread);
  thread.mount->virtual_thread = nullptr;
}

// Agents hear of mounts from the code that moves the frames, and there is no Flight Recorder.
void ignore_notice(Thread& thread) {}

constexpr Builtin kContinuationBuiltins[] = {
    builtin<pin>("pin", "()V"),
    builtin<unpin>("unpin", "()V"),
    builtin<pin_in_scope>("isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I"),
};

constexpr Builtin kVirtualThreadBuiltins[] = {
    builtin<report_start>("notifyJvmtiStart", "()V"),
    builtin<report_end>("notifyJvmtiEnd", "()V"),
    builtin<ignore_notice>("notifyJvmtiMount", "(Z)V"),
    builtin<ignore_notice>("notifyJvmtiUnmount", "(Z)V"),
    builtin<ignore_notice>("notifyJvmtiHideFrames", "(Z)V"),
    builtin<ignore_notice>("notifyJvmtiDisableSuspend", "(Z)V"),
};

}  // namespace

Builtins continuation_builtins() { return kContinuationBuiltins; }
Builtins virtual_thread_builtins() { return kVirtualThreadBuiltins; }

BROMO_EXPORT jboolean JVM_IsContinuationsSupported() { return JNI_TRUE; }

BROMO_EXPORT void JVM_RegisterContinuationMethods(JNIEnv* env, jclass continuation) {
  VmEntry vm(env);
  lock_reservation::abolish(vm.thread);
  vm.finish(StackChunk::find_layout(vm.thread, to_class(continuation)));
}

BROMO_EXPORT jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv* env, jclass) {
  VmEntry vm(env);
  return vm.local(virtual_thread::link_for_unblocking(take_woken_virtual_threads(vm.thread)));
}

BROMO_EXPORT void JVM_VirtualThreadStart(JNIEnv* env, jobject virtual_thread) {
  VmEntry vm(env);
  report_start(vm.thread, to_handle(virtual_thread));
}

BROMO_EXPORT void JVM_VirtualThreadEnd(JNIEnv* env, jobject virtual_thread) {
  VmEntry vm(env);
  report_end(vm.thread, to_handle(virtual_thread));
}

BROMO_EXPORT void JVM_VirtualThreadMount(JNIEnv* env) {}
BROMO_EXPORT void JVM_VirtualThreadUnmount(JNIEnv* env) {}
BROMO_EXPORT void JVM_VirtualThreadHideFrames(JNIEnv* env) {}
BROMO_EXPORT void JVM_VirtualThreadDisableSuspend(JNIEnv* env) {}
BROMO_EXPORT void JVM_VirtualThreadPinnedEvent(JNIEnv* env) {}

}  // namespace bromo
