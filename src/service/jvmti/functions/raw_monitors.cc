// Raw monitors: the locks that agents use among themselves, on any thread and in any phase.
//
// A suspended thread never comes to own one. The debugger relies on that: a thread that reports an
// event waits on a raw monitor, and is suspended meanwhile by the thread that notifies it.

#include <pthread.h>

#include <condition_variable>
#include <deque>

#include "base/uptime.h"
#include "objects/java_thread.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

// Null on a thread that is not attached, and for the one that runs a pause.
Thread* safe_thread() {
  Thread* thread = Thread::current();
  return thread != nullptr && thread->state == bromo::ThreadState::kSafe ? thread : nullptr;
}

bool take_interrupt(Thread* thread) {
  if (thread == nullptr || thread->thread_object == nullptr) return false;
  const RunningScope running(*thread);
  if (!java_thread::is_interrupted(thread->thread_object)) return false;
  java_thread::clear_interrupted(thread->thread_object);
  return true;
}

class RawMonitor {
 public:
  jvmtiError enter() {
    std::unique_lock lock(mutex_);
    if (is_mine()) {
      entries_++;
    } else {
      acquire(lock, 1);
    }
    return kOk;
  }

  jvmtiError exit() {
    const std::scoped_lock lock(mutex_);
    if (!is_mine()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    if (--entries_ == 0) released_.notify_all();
    return kOk;
  }

  jvmtiError wait(os::Deadline deadline) {
    Thread* thread = safe_thread();
    Parker own_parker;
    Waiter waiter{thread != nullptr ? thread->wake_up : own_parker};
    std::unique_lock lock(mutex_);
    if (!is_mine()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    waiters_.push_back(&waiter);
    const int entries = std::exchange(entries_, 0);
    released_.notify_all();
    lock.unlock();
    const jvmtiError result = sleep(waiter, thread, deadline);
    lock.lock();
    std::erase(waiters_, &waiter);
    acquire(lock, entries);
    return result;
  }

  jvmtiError notify(size_t count) {
    const std::scoped_lock lock(mutex_);
    if (!is_mine()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    for (; count > 0 && !waiters_.empty(); count--, waiters_.pop_front()) {
      waiters_.front()->is_notified = true;
      waiters_.front()->parker.unpark();
    }
    return kOk;
  }

  bool is_owned_by_another() {
    const std::scoped_lock lock(mutex_);
    return entries_ > 0 && !is_mine();
  }

 private:
  struct Waiter {
    Parker& parker;
    std::atomic<bool> is_notified = false;
  };

  bool is_mine() const { return entries_ > 0 && owner_ == pthread_self(); }

  void acquire(std::unique_lock<std::mutex>& lock, int entries) {
    Thread* thread = safe_thread();
    while (true) {
      released_.wait(lock, [&] { return entries_ == 0; });
      if (thread == nullptr || !thread->is_suspended) break;
      lock.unlock();
      while (thread->is_suspended) thread->wake_up.park();
      lock.lock();
    }
    owner_ = pthread_self();
    entries_ = entries;
  }

  static jvmtiError sleep(Waiter& waiter, Thread* thread, os::Deadline deadline) {
    while (!waiter.is_notified && (!deadline || os::monotonic_nanos() < *deadline)) {
      if (phase != JVMTI_PHASE_DEAD && take_interrupt(thread)) return JVMTI_ERROR_INTERRUPT;
      waiter.parker.park(deadline);
    }
    return kOk;
  }

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable released_;
  pthread_t owner_{};
  int entries_ = 0;
  std::deque<Waiter*> waiters_;
};

jvmtiError with_monitor(jrawMonitorID id, FunctionRef<jvmtiError(RawMonitor&)> use) {
  return id != nullptr ? use(*reinterpret_cast<RawMonitor*>(id)) : JVMTI_ERROR_INVALID_MONITOR;
}

jvmtiError create(Environment& env, std::string_view name, jrawMonitorID& id) {
  id = reinterpret_cast<jrawMonitorID>(new RawMonitor);
  return kOk;
}

jvmtiError destroy(Environment& env, jrawMonitorID id) {
  return with_monitor(id, [](RawMonitor& monitor) {
    if (monitor.is_owned_by_another()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    delete &monitor;
    return kOk;
  });
}

jvmtiError enter_monitor(Environment& env, jrawMonitorID id) {
  return with_monitor(id, [](RawMonitor& monitor) { return monitor.enter(); });
}

jvmtiError exit_monitor(Environment& env, jrawMonitorID id) {
  return with_monitor(id, [](RawMonitor& monitor) { return monitor.exit(); });
}

jvmtiError wait(Environment& env, jrawMonitorID id, jlong millis) {
  os::Deadline deadline;
  if (millis > 0) {
    deadline = os::deadline_after(std::min(millis, INT64_MAX / kNanosPerMilli) * kNanosPerMilli);
  }
  return with_monitor(id, [&](RawMonitor& monitor) { return monitor.wait(deadline); });
}

template <size_t kCount>
jvmtiError notify(Environment& env, jrawMonitorID id) {
  return with_monitor(id, [](RawMonitor& monitor) { return monitor.notify(kCount); });
}

}  // namespace

void add_raw_monitor_functions(Table& table) {
  bind<create>(table.CreateRawMonitor);
  bind<destroy>(table.DestroyRawMonitor);
  bind<enter_monitor>(table.RawMonitorEnter);
  bind<exit_monitor>(table.RawMonitorExit);
  bind<wait>(table.RawMonitorWait);
  bind<notify<1>>(table.RawMonitorNotify);
  bind<notify<SIZE_MAX>>(table.RawMonitorNotifyAll);
}

}  // namespace bromo::jvmti
