// Invariant: while a thread is queued to enter, the object has kContended set, or a thread that was
// woken with `others_remain` is on its way to set it. So a release wakes no crowd, and further
// releases are cheap until the woken thread has run.
#include "threads/lock_word.h"

#include "threads/monitor.h"
#include "threads/plain_release.h"

namespace bromo::lock_word {
namespace {

// Each look at a lock takes its cache line from the owner, so the pauses between looks double.
constexpr int kFewestPauses = 16, kMostPauses = 256;

using enum Waiter::State;

// Tells observers, for the length of its scope, what the thread is waiting for.
class Awaiting {
 public:
  Awaiting(Thread& thread, Object* object, ThreadStatus status) : thread_(thread) {
    identity_hash(thread, object);
    thread.awaited_monitor = object;
    thread.set_status(status);
  }
  ~Awaiting() {
    thread_.set_status(ThreadStatus::kRunnable);
    thread_.awaited_monitor = nullptr;
  }

 private:
  Thread& thread_;
};

// Within an Awaiting scope.
void contend(Thread& thread, Handle<> object, bool others_remain) {
  while (!spin_to_acquire(object.get())) {
    Waiter waiter{&thread, object};
    if (!enqueue_unless_acquired(waiter)) return;
    SafeScope safe(thread);
    while (waiter.state != kWoken) thread.wake_up.park();
    others_remain = waiter.others_remain;
  }
  if (others_remain) object->header().fetch_or(header::kContended);
}

// From here on the waiter may be gone.
void mark_woken(WaitQueues& queues, Waiter& waiter) {
  queues.remove(waiter);
  waiter.others_remain =
      queues.first_entering() != nullptr || queues.first_entering_unmounted() != nullptr;
  waiter.state = kWoken;
}

// An unmounted waiter cannot run while every carrier is pinned waiting for the same lock, so this
// chooses one of each kind. Returns the thread that is left to unpark, or null.
Thread* choose_contenders(Object* object) {
  WaitQueues queues(object);
  object->header().fetch_and(~header::kContended);
  Waiter* blocked = queues.first_entering();
  Thread* thread = blocked != nullptr ? blocked->thread : nullptr;
  if (Waiter* unmounted = queues.first_entering_unmounted()) {
    unmounted_waiter_hooks.wake(unmounted->virtual_thread.get());
    mark_woken(queues, *unmounted);
  }
  if (blocked != nullptr) mark_woken(queues, *blocked);
  return thread;
}

void leave_queue(Waiter& waiter) {
  WaitQueues queues(waiter.object.get());
  if (waiter.state != kWoken) queues.remove(waiter);
  waiter.state = kWoken;
}

void announce_notification(Waiter& waiter) {
  if (waiter.is_unmounted()) return unmounted_waiter_hooks.notified(waiter.virtual_thread.get());
  waiter.thread->blocked_count++;
  waiter.thread->set_status(ThreadStatus::kBlocked);
}

void sleep_until_woken(Waiter& waiter, os::Deadline deadline) {
  Thread& thread = *waiter.thread;
  while (waiter.state != kWoken && !thread_hooks.is_interrupted(thread)) {
    if (deadline && os::monotonic_nanos() >= *deadline) return;
    SafeScope safe(thread);
    thread.wake_up.park(deadline);
  }
}

}  // namespace

bool spin_to_acquire(Object* object) {
  for (int pauses = kFewestPauses;; pauses *= 2) {
    bool is_free = (object->header().load(std::memory_order_relaxed) & header::kLocked) == 0;
    if (is_free && try_acquire(object)) return true;
    if (pauses > kMostPauses) return false;
    for (int i = 0; i < pauses; i++) os::spin_pause();
  }
}

void acquire(Thread& thread, Handle<> object) {
  if (spin_to_acquire(object.get())) return;
  Awaiting awaiting(thread, object.get(), ThreadStatus::kBlocked);
  thread.blocked_count++;
  contend(thread, object, false);
}

void release(Object* object) {
  if ((object->header().fetch_and(~header::kLocked) & header::kContended) != 0) {
    wake_contender(object);
  }
}

void wake_contender(Object* object) {
  if (Thread* thread = choose_contenders(object)) thread->wake_up.unpark();
}

bool enqueue_unless_acquired(Waiter& waiter) {
  Object* object = waiter.object.get();
  plain_release::forbid_as_contender(object);
  WaitQueues queues(object);
  if ((object->header().fetch_or(header::kLocked | header::kContended) & header::kLocked) == 0) {
    return false;
  }
  waiter.state = kEntering;
  queues.append(waiter);
  return true;
}

void enqueue_and_release(Waiter& waiter) {
  Object* object = waiter.object.get();
  plain_release::forbid_as_owner(object);
  {
    WaitQueues queues(object);
    object->header().fetch_or(header::kHasWaiters);
    waiter.state = kWaiting;
    queues.append(waiter);
  }
  release(object);
}

void withdraw(Waiter& waiter) {
  leave_queue(waiter);
  if (std::exchange(waiter.others_remain, false)) {
    waiter.object->header().fetch_or(header::kContended);
  }
}

bool wait(Thread& thread, Handle<> object, os::Deadline deadline) {
  Awaiting awaiting(thread, object.get(),
                    deadline ? ThreadStatus::kTimedWaiting : ThreadStatus::kWaiting);
  thread.waited_count++;
  Waiter waiter{&thread, object};
  enqueue_and_release(waiter);
  sleep_until_woken(waiter, deadline);
  leave_queue(waiter);
  thread.set_status(ThreadStatus::kBlocked);
  contend(thread, object, waiter.others_remain);
  return waiter.was_notified;
}

// A notified thread is not woken yet, since it would only find the lock held: it queues to enter.
void notify(Object* object, bool all) {
  if ((object->header().load(std::memory_order_relaxed) & header::kHasWaiters) == 0) return;
  WaitQueues queues(object);
  Waiter* waiter = queues.first_waiting();
  if (waiter != nullptr) object->header().fetch_or(header::kContended);
  while (waiter != nullptr) {
    queues.remove(*waiter);
    waiter->was_notified = true;
    waiter->state = kEntering;
    queues.append(*waiter);
    announce_notification(*waiter);
    waiter = queues.first_waiting();
    if (!all) break;
  }
  if (waiter == nullptr) object->header().fetch_and(~header::kHasWaiters);
}

}  // namespace bromo::lock_word
