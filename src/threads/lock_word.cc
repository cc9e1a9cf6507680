// A parking lot (Pizlo, "Locking in WebKit", 2016), keyed by identity hash since objects move.
//
// Invariant: while a thread is queued to enter, the object has kContended set, or a thread that was
// woken with `others_remain` is on its way to set it. So one release wakes at most one thread, and
// further releases are cheap until that one has run.
#include "threads/lock_word.h"

#include <array>
#include <mutex>

#include "threads/monitor.h"

namespace bromo::lock_word {
namespace {

constexpr int kSpins = 40;
constexpr int kPausesPerSpin = 4;

struct Waiter {
  enum class State : uint8_t { kWaiting, kEntering, kWoken };

  bool is(State wanted, const Object* object) const {
    return state == wanted && thread.awaited_monitor == object;
  }

  Thread& thread;
  std::atomic<State> state;
  bool was_notified = false;
  bool others_remain = false;
  Waiter* next = nullptr;
  Waiter* previous = nullptr;
};
using enum Waiter::State;

// First in, first out. Its mutex is never held across a safepoint.
struct Queue {
  void append(Waiter& waiter) {
    waiter.previous = last;
    (last != nullptr ? last->next : first) = &waiter;
    last = &waiter;
  }
  void remove(Waiter& waiter) {
    (waiter.previous != nullptr ? waiter.previous->next : first) = waiter.next;
    (waiter.next != nullptr ? waiter.next->previous : last) = waiter.previous;
  }

  std::mutex mutex;
  Waiter* first = nullptr;
  Waiter* last = nullptr;
};

constinit std::array<Queue, 256> queues;

// The object has its hash.
Queue& queue_of(Object* object) {
  return queues[header::hash_of(object->header().load()) % queues.size()];
}

Waiter* find(Waiter* from, Waiter::State state, const Object* object) {
  while (from != nullptr && !from->is(state, object)) from = from->next;
  return from;
}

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

bool spin_to_acquire(Object* object) {
  for (int spin = 0; spin < kSpins; spin++) {
    bool is_free = (object->header().load(std::memory_order_relaxed) & header::kLocked) == 0;
    if (is_free && try_acquire(object)) return true;
    for (int i = 0; i < kPausesPerSpin; i++) os::spin_pause();
  }
  return false;
}

// False if the lock turned out to be free, and is now the caller's.
bool enqueue_unless_acquired(Waiter& waiter, Object* object) {
  Queue& queue = queue_of(object);
  std::lock_guard lock(queue.mutex);
  if ((object->header().fetch_or(header::kLocked | header::kContended) & header::kLocked) == 0) {
    return false;
  }
  queue.append(waiter);
  return true;
}

// Within an Awaiting scope.
void contend(Thread& thread, Handle<> object, bool others_remain) {
  while (!spin_to_acquire(object.get())) {
    Waiter waiter{thread, kEntering};
    if (!enqueue_unless_acquired(waiter, object.get())) return;
    SafeScope safe(thread);
    while (waiter.state != kWoken) thread.wake_up.park();
    others_remain = waiter.others_remain;
  }
  if (others_remain) object->header().fetch_or(header::kContended);
}

void sleep_until_woken(Waiter& waiter, os::Deadline deadline) {
  Thread& thread = waiter.thread;
  while (waiter.state != kWoken && !thread_hooks.is_interrupted(thread)) {
    if (deadline && os::monotonic_nanos() >= *deadline) return;
    SafeScope safe(thread);
    thread.wake_up.park(deadline);
  }
}

}  // namespace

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
  Queue& queue = queue_of(object);
  std::unique_lock lock(queue.mutex);
  object->header().fetch_and(~header::kContended);
  Waiter* waiter = find(queue.first, kEntering, object);
  if (waiter == nullptr) return;
  waiter->others_remain = find(waiter->next, kEntering, object) != nullptr;
  queue.remove(*waiter);
  Thread& thread = waiter->thread;
  waiter->state = kWoken;  // From here on the waiter may be gone.
  lock.unlock();
  thread.wake_up.unpark();
}

bool wait(Thread& thread, Handle<> object, os::Deadline deadline) {
  Awaiting awaiting(thread, object.get(),
                    deadline ? ThreadStatus::kTimedWaiting : ThreadStatus::kWaiting);
  thread.waited_count++;
  Waiter waiter{thread, kWaiting};
  Queue& queue = queue_of(object.get());
  {
    std::lock_guard lock(queue.mutex);
    object->header().fetch_or(header::kHasWaiters);
    queue.append(waiter);
  }
  release(object.get());
  sleep_until_woken(waiter, deadline);
  {
    std::lock_guard lock(queue.mutex);
    if (waiter.state != kWoken) queue.remove(waiter);
  }
  thread.set_status(ThreadStatus::kBlocked);
  contend(thread, object, waiter.others_remain);
  return waiter.was_notified;
}

// A notified thread is not woken yet, since it would only find the lock held: it queues to enter.
void notify(Object* object, bool all) {
  if ((object->header().load(std::memory_order_relaxed) & header::kHasWaiters) == 0) return;
  Queue& queue = queue_of(object);
  std::lock_guard lock(queue.mutex);
  Waiter* waiter = find(queue.first, kWaiting, object);
  if (waiter != nullptr) object->header().fetch_or(header::kContended);
  while (waiter != nullptr) {
    waiter->was_notified = true;
    waiter->state = kEntering;
    waiter->thread.blocked_count++;
    waiter->thread.set_status(ThreadStatus::kBlocked);
    waiter = find(waiter->next, kWaiting, object);
    if (!all) break;
  }
  if (waiter == nullptr) object->header().fetch_and(~header::kHasWaiters);
}

}  // namespace bromo::lock_word
