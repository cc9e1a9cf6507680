#include "runtime/continuations/continuation_calls.h"

#include "objects/exceptions.h"
#include "runtime/continuations/freezing.h"
#include "runtime/continuations/monitors.h"
#include "runtime/continuations/quick_switch.h"
#include "runtime/continuations/thawing.h"
#include "threads/agent_events.h"
#include "threads/lock_word.h"
#include "threads/safepoint.h"

namespace bromo::runtime {
namespace {

// The thread may have been woken to take a monitor, and the other contenders must not wait for it.
void stay_suspended(Thread& thread, Waiter* waiter) {
  if (waiter != nullptr) {
    lock_word::withdraw(*waiter);
    lock_word::wake_contender(waiter->object.get());
  }
  wait_while_suspended(thread);
}

[[gnu::noinline]] Pin yield_in_general(Thread& thread) {
  Freezer freezer(thread, Suspension::kYield);
  Pin pin = freezer.prepare().value_or(Pin::kCriticalSection);
  if (pin == Pin::kNone) freezer.commit();
  return pin;
}

[[gnu::noinline]] Suspension resume_in_general(Thread& thread) {
  Mount& mount = *thread.mount;
  FrozenTop top = thaw_top(mount);
  if (mount.is_virtual_thread) {
    mount.virtual_thread = thread.current_thread_object;
    if (agent_events != nullptr) agent_events->mounted(thread);
    if (thread.is_suspended) stay_suspended(thread, top.waiter);
  }
  if (top.waiter != nullptr) resume_waiter(thread, top);
  return top.suspension;
}

}  // namespace

Pin yield(Thread& thread) {
  return try_quick_freeze(thread) ? Pin::kNone : yield_in_general(thread);
}

Suspension resume(Thread& thread) {
  return try_quick_thaw(thread) ? Suspension::kYield : resume_in_general(thread);
}

void refuse_to_resume(Thread& thread) { (void)raise_stack_overflow(thread); }

}  // namespace bromo::runtime
