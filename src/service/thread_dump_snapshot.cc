// jdk.internal.vm.ThreadSnapshot, from which JDK 25 writes the dumps of Thread.dump_to_file.
#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/values.h"
#include "jdk/stack/trace_elements.h"
#include "objects/java_thread.h"
#include "objects/strings.h"
#include "service/thread_snapshot.h"

namespace bromo {
namespace {

constexpr std::string_view kSnapshot = "jdk/internal/vm/ThreadSnapshot";
constinit BootClass snapshot_class{kSnapshot};
constinit JavaField<> name_field{kSnapshot, "name"};
constinit JavaField<ThreadStatus> status_field{kSnapshot, "threadStatus"};
constinit JavaField<> carrier_field{kSnapshot, "carrierThread"};
constinit JavaField<> trace_field{kSnapshot, "stackTrace"};
constinit JavaField<> locks_field{kSnapshot, "locks"};
constinit JavaField<> blocker_field{kSnapshot, "blockerObject"};

// ThreadSnapshot.BlockerLockType.
enum class BlockerType : int32_t { kParkBlocker, kWaitingToLock, kWaitingOn };
constinit JavaField<BlockerType> blocker_type_field{kSnapshot, "blockerTypeOrdinal"};

constexpr std::string_view kLock = "jdk/internal/vm/ThreadSnapshot$ThreadLock";
constinit BootClass lock_class{kLock};
constinit JavaField<int32_t> lock_depth_field{kLock, "depth"};
constinit JavaField<> lock_object_field{kLock, "obj"};

BlockerType blocker_type(ThreadStatus status) {
  if (is_parked(status)) return BlockerType::kParkBlocker;
  return status == ThreadStatus::kBlocked ? BlockerType::kWaitingToLock : BlockerType::kWaitingOn;
}

Result<Handle<Array>> describe_locks(Thread& thread, const std::vector<HeldMonitor>& monitors) {
  return map_to_array(thread, lock_class, monitors, [&](HeldMonitor held) -> Result<Handle<>> {
    Handle<> lock = BROMO_TRY(lock_class.allocate(thread));
    lock_depth_field.set(lock, held.depth);
    lock_object_field.set(lock, held.object);
    return lock;
  });
}

// Null if the thread is not alive.
Result<Handle<>> describe_thread(Thread& thread, Handle<> subject) {
  const std::optional<ThreadSnapshot> seen = take_thread_snapshot(thread, subject);
  if (!seen) return Handle<>();
  Handle<> result = BROMO_TRY(snapshot_class.allocate(thread));
  name_field.set(result, BROMO_TRY(new_string(thread, java_thread::name(subject.get()))));
  status_field.set(result, seen->status);
  carrier_field.set(result, seen->carrier);
  trace_field.set(result, BROMO_TRY(new_trace_elements(thread, seen->trace)));
  locks_field.set(result, BROMO_TRY(describe_locks(thread, seen->monitors)));
  blocker_field.set(result, seen->awaited_lock);
  blocker_type_field.set(result, blocker_type(seen->status));
  return result;
}

}  // namespace

BROMO_EXPORT jobject JVM_CreateThreadSnapshot(JNIEnv* env, jobject thread) {
  VmEntry vm(env);
  return vm.local(describe_thread(vm.thread, to_handle(thread)));
}

}  // namespace bromo
