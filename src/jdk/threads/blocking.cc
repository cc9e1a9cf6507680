#include "jdk/threads/blocking.h"

#include <sched.h>

#include <algorithm>

#include "base/uptime.h"
#include "objects/exceptions.h"
#include "objects/java_thread.h"
#include "runtime/continuations/monitors.h"
#include "threads/agent_events.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

Result<void> check_timeout(Thread& thread, int64_t time) {
  if (time >= 0) return {};
  return raise_message(thread, Throwable::kIllegalArgument, "timeout value is negative");
}

// `message` may be null.
Result<void> check_interrupt(Thread& thread, std::string_view message) {
  // The interrupt that came with a stop ends here too.
  if (thread.asynchronous_exception != nullptr) {
    java_thread::clear_interrupted(thread.thread_object);
  }
  BROMO_TRY(raise_asynchronous_exception(thread));
  if (!java_thread::is_interrupted(thread.thread_object)) return {};
  java_thread::clear_interrupted(thread.thread_object);
  return raise_message(thread, Throwable::kInterrupted, message);
}

void block(Thread& thread, Parker& parker, ThreadStatus status, os::Deadline deadline) {
  thread.waited_count++;
  thread.set_status(status);
  {
    SafeScope safe(thread);
    parker.park(deadline);
  }
  thread.set_status(ThreadStatus::kRunnable);
}

}  // namespace

bool has_reason_to_wake(Thread& thread) {
  return thread.asynchronous_exception != nullptr ||
         (thread.thread_object != nullptr && java_thread::is_interrupted(thread.thread_object));
}

void wake(Thread& target) {
  target.wake_up.unpark();
  target.park_permit.unpark();
}

void stop_thread(Thread& target, Object* exception) {
  target.asynchronous_exception = exception;
  if (target.current_thread_object == target.thread_object) {
    java_thread::set_interrupted(target.thread_object);
  }
  wake(target);
}

int64_t saturated_nanos(int64_t millis) {
  constexpr int64_t kMost = INT64_MAX / kNanosPerMilli;
  return std::clamp(millis, -kMost, kMost) * kNanosPerMilli;
}

Result<void> sleep_for(Thread& thread, int64_t nanos) {
  BROMO_TRY(check_timeout(thread, nanos));
  if (nanos == 0) {
    SafeScope safe(thread);
    sched_yield();
  }
  os::Deadline deadline = os::deadline_after(nanos);
  while (true) {
    BROMO_TRY(check_interrupt(thread, "sleep interrupted"));
    if (deadline && os::monotonic_nanos() >= *deadline) return {};
    block(thread, thread.wake_up, ThreadStatus::kSleeping, deadline);
  }
}

Result<void> require_monitor(Thread& thread, Handle<> object) {
  if (monitor::is_held(thread, object.get())) return {};
  return raise_message(thread, Throwable::kIllegalMonitorState, "current thread is not owner");
}

// JLS 17.2.4: a thread that is both notified and interrupted keeps the notification.
Result<void> wait_on(Thread& thread, Handle<> object, int64_t millis) {
  BROMO_TRY(check_timeout(thread, millis));
  BROMO_TRY(require_monitor(thread, object));
  BROMO_TRY(check_interrupt(thread, {}));
  if (agent_events != nullptr) agent_events->monitor_waiting(thread, object, millis);
  if (thread.mount != nullptr) unmount_to_wait(thread, object, millis);
  os::Deadline deadline =
      millis == 0 ? os::Deadline() : os::deadline_after(saturated_nanos(millis));
  bool was_notified = monitor::wait(thread, object, deadline);
  if (agent_events != nullptr) {
    agent_events->monitor_waited(thread, object, !was_notified && !has_reason_to_wake(thread));
  }
  return was_notified ? Result<void>() : check_interrupt(thread, {});
}

void park(Thread& thread, bool is_absolute, int64_t time) {
  if (thread.park_permit.try_take() || has_reason_to_wake(thread) || time < 0) return;
  if (!is_absolute && time == 0) {
    return block(thread, thread.park_permit, ThreadStatus::kParked, std::nullopt);
  }
  int64_t nanos = time;
  if (is_absolute) {
    nanos = saturated_nanos(time) - os::wall_clock_nanos();
  }
  if (nanos <= 0) return;
  block(thread, thread.park_permit, ThreadStatus::kTimedParked, os::deadline_after(nanos));
}

void unpark(Object* thread_object) {
  if (thread_object == nullptr) return;
  if (Thread* target = java_thread::thread_of(thread_object)) target->park_permit.unpark();
}

}  // namespace bromo
