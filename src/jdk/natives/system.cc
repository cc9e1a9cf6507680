// java.lang.System and Runtime: clocks, array copies and processors. libjava registers the JVM_*
// forms of System's natives too, but the builtins are the ones that run.

#include "base/host.h"
#include "base/options.h"
#include "base/os.h"
#include "base/uptime.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/array_copy.h"
#include "jdk/natives/builtins.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

int64_t current_time_millis(Thread& thread) { return os::wall_clock_nanos() / kNanosPerMilli; }

int64_t nano_time(Thread& thread) { return os::monotonic_nanos(); }

int32_t identity_hash_code(Thread& thread, Handle<> object) {
  return object.is_null() ? 0 : identity_hash(thread, object.get());
}

constexpr Builtin kBuiltins[] = {
    builtin<copy_array>("arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V"),
    builtin<current_time_millis>("currentTimeMillis", "()J"),
    builtin<nano_time>("nanoTime", "()J"),
    builtin<identity_hash_code>("identityHashCode", "(Ljava/lang/Object;)I"),
};

}  // namespace

Builtins system_builtins() { return kBuiltins; }

BROMO_EXPORT void JVM_ArrayCopy(JNIEnv* env, jclass unused, jobject from, jint from_index,
                                jobject to, jint to_index, jint count) {
  VmEntry vm(env);
  vm.finish(copy_array(vm.thread, to_handle(from), from_index, to_handle(to), to_index, count));
}

BROMO_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv* env, jclass unused) {
  return os::wall_clock_nanos() / kNanosPerMilli;
}

BROMO_EXPORT jlong JVM_NanoTime(JNIEnv* env, jclass unused) { return os::monotonic_nanos(); }

// Wall-clock nanoseconds since the given second, or -1 if that is 2^32 seconds away or more.
BROMO_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv* env, jclass unused, jlong second) {
  constexpr int64_t kRange = int64_t{1} << 32;
  const int64_t now = os::wall_clock_nanos();
  const int64_t current_second = now / kNanosPerSecond;
  if (second <= current_second - kRange || second >= current_second + kRange) return -1;
  return now - second * kNanosPerSecond;
}

BROMO_EXPORT jint JVM_ActiveProcessorCount() { return available_processors(); }

BROMO_EXPORT jboolean JVM_IsUseContainerSupport() { return options().use_container_support; }

// Whether a long can be compared and set atomically.
BROMO_EXPORT jboolean JVM_SupportsCX8() { return std::atomic<int64_t>::is_always_lock_free; }

}  // namespace bromo
