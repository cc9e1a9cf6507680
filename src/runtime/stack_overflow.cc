#include "runtime/stack_overflow.h"

#include "objects/exceptions.h"
#include "threads/frame.h"

namespace bromo {
namespace {

constexpr size_t kLentToLocks = frame_layout::kStackReserve / 8;
// Locks call little, so one that is further away than this is running something else.
constexpr int kDeepestLockFrame = 16;

bool is_inside_lock_method(const Thread& thread) {
  JavaFrames frames(thread);
  for (int depth = 0; depth < kDeepestLockFrame && !frames.done(); depth++, frames.next()) {
    if (frames.method().has(VmAnnotation::kReservedStackAccess)) return true;
  }
  return false;
}

}  // namespace

Result<void> require_stack(Thread& thread, size_t bytes) {
  Address lowest = thread.exit_frame + frame_layout::kCallerSp - bytes;
  Address limit = thread.normal_stack_limit();
  if (lowest > limit && thread.stack_limit == limit) return {};
  if (is_inside_lock_method(thread)) limit -= kLentToLocks;
  if (lowest > limit) {
    thread.set_stack_limit(limit);
    return {};
  }
  thread.set_stack_limit(thread.normal_stack_limit());
  return raise_stack_overflow(thread);
}

}  // namespace bromo
