// The native methods of java.lang.Object.
#include "base/jdk_release.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/threads/blocking.h"
#include "objects/allocation.h"
#include "threads/agent_events.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

Object* get_class(Thread& thread, Handle<> object) { return object->cls()->mirror(); }

int32_t hash_code(Thread& thread, Handle<> object) { return identity_hash(thread, object.get()); }

template <void (*kNotify)(Thread&, Object*)>
Result<void> notify(Thread& thread, Handle<> object) {
  BROMO_TRY(require_monitor(thread, object));
  kNotify(thread, object.get());
  return {};
}

Result<Handle<>> clone(Thread& thread, Handle<> object) {
  return report_allocation(thread, Allocator::kVm, clone_object(thread, object));
}

constexpr Builtin kObjectBuiltins[] = {
    builtin<get_class>("getClass", "()Ljava/lang/Class;"),
    builtin<hash_code>("hashCode", "()I"),
    builtin<clone>("clone", "()Ljava/lang/Object;"),
    builtin<notify<monitor::notify>>("notify", "()V"),
    builtin<notify<monitor::notify_all>>("notifyAll", "()V"),
};

// Where there are virtual threads, `wait` itself is Java code.
constexpr Builtin kWait[] = {builtin<wait_on>("wait", "(J)V")};
constexpr Builtin kWrappedWait[] = {builtin<wait_on>("wait0", "(J)V")};

}  // namespace

Builtins object_builtins() { return kObjectBuiltins; }
Builtins wait_builtins() { return jdk_release().has_virtual_threads ? kWrappedWait : kWait; }

BROMO_EXPORT jint JVM_IHashCode(JNIEnv* env, jobject object) {
  VmEntry vm(env);
  return object == nullptr ? 0 : hash_code(vm.thread, to_handle(object));
}

}  // namespace bromo
