#include "runtime/continuations/pinning.h"

#include "base/jdk_release.h"
#include "runtime/continuations/frozen_form.h"
#include "threads/frame.h"

namespace bromo {
namespace {

// A lock that the carrier took would count as re-entered, and such an entry cannot move alone.
bool can_take_locks_along(const Mount& mount) {
  return jdk_release().unmounts_with_monitors && mount.is_virtual_thread && mount.lock_count == 0 &&
         mount.carrier->lock_count <= kMostFrozenLocks;
}

// The counts are the thread's, as they were when it last ran this continuation's own frames.
Pin pin_by_counts(const Mount& mount, uint64_t pin_count, uint32_t lock_count) {
  if (pin_count > 0) return Pin::kCriticalSection;
  if (!mount.carrier->jni_locks.empty()) return Pin::kMonitor;
  return lock_count == mount.lock_count || can_take_locks_along(mount) ? Pin::kNone : Pin::kMonitor;
}

}  // namespace

Pin pin_by_state(const Thread& thread) {
  return pin_by_counts(*thread.mount, thread.pin_count, thread.lock_count);
}

Pin pin_up_to(const Thread& thread, const Mount& last) {
  Pin pin = pin_by_state(thread);
  for (Frame frame = Frame::top(thread); pin == Pin::kNone; frame = frame.caller()) {
    if (frame.kind() != CodeKind::kEntry) continue;
    const Mount* mount = frame.mount();
    if (mount == nullptr) return Pin::kNativeFrame;
    if (mount == &last) break;
    pin = pin_by_counts(*mount->outer, mount->pin_count, mount->lock_count);
  }
  return pin;
}

}  // namespace bromo
