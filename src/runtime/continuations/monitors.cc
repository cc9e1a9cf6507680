#include "runtime/continuations/monitors.h"

#include <memory>
#include <mutex>

#include "base/jdk_release.h"
#include "code/stubs.h"
#include "objects/exceptions.h"
#include "objects/java_thread.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/freezing.h"
#include "threads/agent_events.h"
#include "threads/lock_word.h"

namespace bromo {
namespace {

using virtual_thread::State;

// On its way to the unblocker thread.
struct Woken {
  std::mutex mutex;
  std::vector<Object**> roots;
  Parker arrival;
};

Woken& woken() {
  static auto* const kWoken = new Woken;
  return *kWoken;
}

// While the thread is unmounted, its frozen frames own this.
struct UnmountedWaiter : Waiter {
  UnmountedWaiter(Thread& carrier, Object* monitor)
      : Waiter{nullptr, Handle<>(global_roots().add(monitor)),
               Handle<>(global_roots().add(carrier.current_thread_object))} {
    identity_hash(carrier, monitor);
  }
  ~UnmountedWaiter() {
    global_roots().remove(object.slot());
    global_roots().remove(virtual_thread.slot());
  }
};

bool may_unmount(const Thread& thread) {
  const Mount* mount = thread.mount;
  return jdk_release().unmounts_with_monitors && mount != nullptr && mount->is_virtual_thread &&
         mount->lock_count == 0 && thread.current_thread_object != thread.thread_object &&
         virtual_thread::is_in(thread.current_thread_object, State::kRunning);
}

// Without the memory for its frames, the thread keeps its carrier.
bool prepare(Thread& thread, Freezer& freezer) {
  Result<Pin> pin = freezer.prepare();
  thread.pending_exception = nullptr;
  return pin.ok() && pin.value() == Pin::kNone;
}

// The C++ frames are abandoned, so nothing in them may need destroying but handles.
[[noreturn]] void unmount(Thread& thread, Freezer& freezer, State state) {
  virtual_thread::set_state(thread.current_thread_object, state);
  freezer.commit();
  reinterpret_cast<void (*)(Thread*)>(stubs.leave_mount)(&thread);
  BROMO_UNREACHABLE();
}

void acquire_or_unmount(Thread& thread, Waiter& waiter, Suspension suspension) {
  Freezer freezer(thread, suspension, &waiter);
  if (!prepare(thread, freezer)) return lock_word::acquire(thread, waiter.object);
  if (lock_word::enqueue_unless_acquired(waiter)) unmount(thread, freezer, State::kBlocking);
}

void finish_entering(Thread& thread, Handle<> object) {
  monitor::push_lock_entry(thread, address_of(object.get()));
  if (agent_events != nullptr) agent_events->monitor_entered(thread, object);
}

// The carrier's interrupt status follows the virtual thread's, and the library clears both.
void finish_waiting(Thread& thread, const Waiter& waiter) {
  bool is_interrupted = java_thread::is_interrupted(waiter.virtual_thread.get());
  if (agent_events != nullptr) {
    agent_events->monitor_waited(thread, waiter.object, !waiter.was_notified && !is_interrupted);
  }
  if (is_interrupted && !waiter.was_notified) (void)raise(thread, Throwable::kInterrupted);
}

// Takes over the waiter, which has the lock by now.
void finish(Thread& thread, Waiter* waiter, Suspension suspension) {
  const std::unique_ptr<UnmountedWaiter> owned(static_cast<UnmountedWaiter*>(waiter));
  if (suspension == Suspension::kWait) return finish_waiting(thread, *waiter);
  finish_entering(thread, waiter->object);
}

}  // namespace

void enter_monitor_or_unmount(Thread& thread, Handle<> object) {
  if (monitor::try_enter(thread, object.get())) return;
  CodeKind kind = Frame::top(thread).kind();
  if (kind == CodeKind::kNative || !may_unmount(thread)) return monitor::enter(thread, object);
  if (agent_events != nullptr) agent_events->monitor_contended(thread, object);
  Suspension suspension =
      kind == CodeKind::kCompiled ? Suspension::kCompiledLock : Suspension::kInterpretedLock;
  auto* waiter = new UnmountedWaiter(thread, object.get());
  acquire_or_unmount(thread, *waiter, suspension);
  finish(thread, waiter, suspension);
}

void unmount_to_wait(Thread& thread, Handle<> object, int64_t millis) {
  if (!may_unmount(thread)) return;
  auto waiter = std::make_unique<UnmountedWaiter>(thread, object.get());
  Freezer freezer(thread, Suspension::kWait, waiter.get());
  if (!prepare(thread, freezer)) return;
  virtual_thread::begin_wait(thread.current_thread_object, millis);
  lock_word::enqueue_and_release(*waiter.release());
  unmount(thread, freezer, millis == 0 ? State::kWaiting : State::kTimedWaiting);
}

void resume_waiter(Thread& thread, const FrozenTop& top) {
  HandleScope scope(thread);
  lock_word::withdraw(*top.waiter);
  if (!lock_word::spin_to_acquire(top.waiter->object.get())) {
    acquire_or_unmount(thread, *top.waiter, top.suspension);
  }
  finish(thread, top.waiter, top.suspension);
}

void wake_virtual_thread(Object* virtual_thread) {
  Object** root = global_roots().add(virtual_thread);
  {
    std::lock_guard lock(woken().mutex);
    woken().roots.push_back(root);
  }
  woken().arrival.unpark();
}

std::vector<Handle<>> take_woken_virtual_threads(Thread& thread) {
  constexpr size_t kMostAtOnce = 4096;  // Handles are limited.
  std::vector<Handle<>> taken;
  while (true) {
    {
      std::lock_guard lock(woken().mutex);
      std::vector<Object**>& roots = woken().roots;
      auto end = roots.begin() + static_cast<ptrdiff_t>(std::min(roots.size(), kMostAtOnce));
      for (Object** root : std::span(roots.begin(), end)) {
        taken.push_back(thread.handle(*root));
        global_roots().remove(root);
      }
      roots.erase(roots.begin(), end);
    }
    if (!taken.empty()) return taken;
    SafeScope safe(thread);
    woken().arrival.park();
  }
}

}  // namespace bromo
