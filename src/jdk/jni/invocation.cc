// The invocation API (JNI specification, chapter 5), except for JNI_CreateJavaVM, which is in `vm`.

#include <atomic>
#include <memory>

#include "base/options.h"
#include "jdk/jni/functions.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/lifetime.h"
#include "jdk/threads/life.h"

namespace bromo {
namespace {

enum class VmState : uint8_t { kStarting, kCreated, kDestroyed };
constinit std::atomic<VmState> vm_state = VmState::kStarting;

// The thread that ends the VM goes on, to `atexit` functions say, while the world stays stopped.
constinit thread_local bool has_ended_vm = false;

bool is_out_of_reach() { return vm_state == VmState::kDestroyed || has_ended_vm; }

// Leaves the new thread safe. Null if it could not be attached.
Thread* attach_new_thread(const JavaVMAttachArgs& args, bool is_daemon) {
  auto thread = std::make_unique<Thread>();
  if (!thread->attach()) return nullptr;
  Result<void> created;
  {
    const HandleScope scope(*thread);
    created = create_thread_object(*thread, args.name == nullptr ? "" : args.name,
                                   to_handle(args.group), is_daemon);
  }
  if (!created.ok()) {
    thread->detach();
    return nullptr;
  }
  thread->become_safe();
  return thread.release();
}

template <bool kIsDaemon>
jint attach_current_thread(JavaVM* vm, void** env, void* given_args) {
  if (is_out_of_reach()) return JNI_ERR;
  Thread* thread = Thread::current();
  if (thread == nullptr) {
    const auto* args = static_cast<const JavaVMAttachArgs*>(given_args);
    // JNI 1.1 had a different, empty structure here.
    const bool has_args = args != nullptr && args->version != JNI_VERSION_1_1 &&
                          is_supported_jni_version(args->version);
    thread = attach_new_thread(has_args ? *args : JavaVMAttachArgs{}, kIsDaemon);
    if (thread == nullptr) return JNI_ERR;
  }
  *env = env_of(*thread);
  return JNI_OK;
}

jint detach_current_thread(JavaVM* vm) {
  if (is_out_of_reach()) return JNI_ERR;
  Thread* thread = Thread::current();
  if (thread == nullptr) return JNI_OK;
  const bool has_java_frames = thread->exit_frame != 0;
  if (has_java_frames) return JNI_ERR;
  thread->become_running();
  exit_java_thread(*thread);
  return JNI_OK;
}

jint get_env(JavaVM* vm, void** env, jint version) {
  *env = nullptr;
  if (!is_supported_jni_version(version)) return get_other_environment(env, version);
  // A daemon thread in native code outlives the VM, and libraries take a missing environment for a
  // fatal error. So it keeps its own, and blocks for good when it next uses it.
  Thread* thread = Thread::current();
  if (thread == nullptr || has_ended_vm) return JNI_EDETACHED;
  *env = env_of(*thread);
  return JNI_OK;
}

jint destroy_java_vm(JavaVM* vm) {
  char name[] = "DestroyJavaVM";
  JavaVMAttachArgs args{.version = JNI_VERSION_10, .name = name};
  void* env = nullptr;
  if (attach_current_thread<false>(vm, &env, &args) != JNI_OK) return JNI_ERR;
  Thread& thread = *Thread::current();
  if (thread.exit_frame != 0) return JNI_ERR;
  thread.become_running();
  shut_down(thread);
  has_ended_vm = true;
  vm_state = VmState::kDestroyed;
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kInvocationFunctions{
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread<false>,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_current_thread<true>,
};

constinit JavaVM the_java_vm{&kInvocationFunctions};

// The start of JNI 1.1's structure, through which the launcher asks for the default stack size.
struct Version1InitArgs {
  jint version;
  char** properties;
  jint check_source;
  jint native_stack_size;
  jint java_stack_size;
};

}  // namespace

jint (*get_other_environment)(void** env, jint version);

JavaVM* java_vm() { return &the_java_vm; }

void mark_vm_created() { vm_state = VmState::kCreated; }

void mark_vm_halted() { has_ended_vm = true; }

bool is_vm_destroyed() { return vm_state == VmState::kDestroyed; }

BROMO_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  const bool exists = vm_state == VmState::kCreated;
  if (count != nullptr) *count = exists ? 1 : 0;
  if (exists && capacity > 0) vms[0] = java_vm();
  return JNI_OK;
}

BROMO_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void* args) {
  const jint version = static_cast<JavaVMInitArgs*>(args)->version;
  if (version != JNI_VERSION_1_1) return is_supported_jni_version(version) ? JNI_OK : JNI_ERR;
  auto& old_args = *static_cast<Version1InitArgs*>(args);
  old_args.version = JNI_VERSION_1_2;
  old_args.java_stack_size = static_cast<jint>(Options().thread_stack_size);
  return JNI_ERR;  // No VM can be created from this structure.
}

}  // namespace bromo
