#include "service/thread_snapshot.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "gc/heap.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/thread_view.h"
#include "service/held_monitors.h"
#include "threads/frame.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

constexpr std::string_view kSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
constinit BootClass synchronizer_class{kSynchronizer};
constinit JavaField<> exclusive_owner{kSynchronizer, "exclusiveOwnerThread"};

Object* synchronizer_owner(Object* object) {
  return synchronizer_class.is_superclass_of(*object->cls()) ? exclusive_owner.get(object)
                                                             : nullptr;
}

// From each held monitor to its owner's java.lang.Thread.
using MonitorOwners = std::unordered_map<Object*, Object*>;

MonitorOwners find_monitor_owners(const WorldStopped& pause) {
  MonitorOwners owners;
  for (const Thread* owner : pause.threads()) {
    const auto add = [&](Address lock_entry) {
      Object* object = monitor::locked_object(lock_entry);
      if (object != owner->awaited_monitor) owners[object] = owner->current_thread_object;
    };
    std::for_each_n(owner->locks, owner->lock_count, add);
    std::ranges::for_each(owner->jni_locks, add);
  }
  return owners;
}

void note_awaited_lock(Thread& thread, const Thread& subject, const MonitorOwners& owners,
                       ThreadSnapshot& snapshot) {
  if (is_parked(snapshot.status)) {
    Object* blocker = java_thread::park_blocker(snapshot.thread_object.get());
    snapshot.awaited_lock = thread.handle(blocker);
    if (blocker != nullptr) snapshot.lock_owner = thread.handle(synchronizer_owner(blocker));
  } else if (snapshot.status != ThreadStatus::kRunnable && subject.awaited_monitor != nullptr) {
    snapshot.awaited_lock = thread.handle(subject.awaited_monitor);
    const auto owner = owners.find(subject.awaited_monitor);
    if (owner != owners.end()) snapshot.lock_owner = thread.handle(owner->second);
  }
}

bool is_running_native_code(const Thread& subject) {
  const JavaFrames frames(subject);
  return subject.status == ThreadStatus::kRunnable && !frames.done() &&
         frames.method().flags.is_native();
}

// `subject` has the frames and locks of `thread_object`.
ThreadSnapshot take_snapshot(Thread& thread, Object* thread_object, const Thread& subject,
                             const MonitorOwners& owners, const SnapshotRequest& request) {
  ThreadSnapshot snapshot = {
      .thread_object = thread.handle(thread_object),
      .id = java_thread::id(thread_object),
      .os_id = subject.os_id,
      .status = subject.status,
      .is_in_native = &subject != &thread && is_running_native_code(subject),
      .blocked_count = subject.blocked_count,
      .waited_count = subject.waited_count,
  };
  note_awaited_lock(thread, subject, owners, snapshot);
  if (request.max_depth > 0) snapshot.trace = capture_trace(subject, request.max_depth);
  if (request.with_monitors) snapshot.monitors = held_monitors(thread, subject, request.max_depth);
  return snapshot;
}

// A carrier counts as waiting for its virtual thread, as it does in HotSpot.
ThreadSnapshot take_platform_snapshot(Thread& thread, const Thread& subject,
                                      const MonitorOwners& owners, const SnapshotRequest& request) {
  const Mount* mount = virtual_thread_mount(subject);
  if (mount == nullptr)
    return take_snapshot(thread, subject.thread_object, subject, owners, request);
  ThreadSnapshot snapshot =
      take_snapshot(thread, subject.thread_object, ThreadView(*mount).thread(), owners, request);
  snapshot.awaited_lock = snapshot.lock_owner = thread.handle(subject.current_thread_object);
  snapshot.carried.push_back(
      take_snapshot(thread, subject.current_thread_object, subject, owners, request));
  return snapshot;
}

std::optional<ThreadSnapshot> take_virtual_snapshot(Thread& thread, Handle<> subject,
                                                    const SnapshotRequest& request) {
  if (const Thread* carrier = carrier_of(subject.get())) {
    ThreadSnapshot snapshot = take_snapshot(thread, subject.get(), *carrier, {}, request);
    snapshot.carrier = thread.handle(carrier->thread_object);
    return snapshot;
  }
  if (virtual_thread::status(subject.get()) == ThreadStatus::kTerminated) return std::nullopt;
  return take_snapshot(thread, subject.get(), ThreadView(subject).thread(), {}, request);
}

void add_synchronizers(const WorldStopped& pause, std::vector<ThreadSnapshot>& snapshots) {
  std::unordered_map<Object*, ThreadSnapshot*> by_thread;
  for (ThreadSnapshot& snapshot : snapshots) by_thread[snapshot.thread_object.get()] = &snapshot;
  heap::for_each_object(pause, [&](Object* object) {
    Object* owner = synchronizer_owner(object);
    if (owner == nullptr || !by_thread.contains(owner)) return;
    by_thread[owner]->synchronizers.push_back(pause.requester().handle(load_weak_root(&object)));
  });
}

// The threads move on after the pause, and the classes in their traces must not be unloaded.
void keep_classes_alive(Thread& thread, std::span<const ThreadSnapshot> snapshots) {
  std::unordered_set<Class*> classes;
  for (const ThreadSnapshot& snapshot : snapshots) {
    keep_classes_alive(thread, snapshot.carried);
    for (const TraceEntry& entry : snapshot.trace) {
      Class* holder = entry.method->holder;
      if (classes.insert(holder).second) thread.handle(holder->mirror());
    }
  }
}

// A thread in Object.wait is not after the monitor yet, so it is no part of a deadlock.
const ThreadSnapshot* waits_for(const ThreadSnapshot& waiter, std::span<const ThreadSnapshot> all,
                                LockKinds kinds) {
  const bool counts = waiter.status == ThreadStatus::kBlocked ||
                      (is_parked(waiter.status) && kinds == LockKinds::kMonitorsAndSynchronizers);
  if (!counts || waiter.lock_owner.is_null()) return nullptr;
  return find_snapshot(all, java_thread::id(waiter.lock_owner.get()));
}

}  // namespace

std::vector<ThreadSnapshot> take_thread_snapshots(Thread& thread, const SnapshotRequest& request) {
  std::unordered_set<int64_t> wanted;
  if (request.ids) wanted.insert(request.ids->begin(), request.ids->end());

  const WorldStopped pause(thread);
  const MonitorOwners owners = find_monitor_owners(pause);
  std::vector<ThreadSnapshot> snapshots;
  for (const Thread* subject : pause.threads()) {
    const int64_t id = live_java_id(*subject);
    if (id == 0 || (request.ids && !wanted.contains(id))) continue;
    snapshots.push_back(take_platform_snapshot(thread, *subject, owners, request));
  }
  std::ranges::sort(snapshots, {}, &ThreadSnapshot::id);
  if (request.with_synchronizers) add_synchronizers(pause, snapshots);
  keep_classes_alive(thread, snapshots);
  return snapshots;
}

std::optional<ThreadSnapshot> take_thread_snapshot(Thread& thread, Handle<> thread_object) {
  const SnapshotRequest request{.with_monitors = true};
  const WorldStopped pause(thread);
  std::optional<ThreadSnapshot> snapshot;
  if (virtual_thread::is_virtual(thread_object.get())) {
    snapshot = take_virtual_snapshot(thread, thread_object, request);
  } else if (const Thread* subject = java_thread::thread_of(thread_object.get())) {
    snapshot = take_platform_snapshot(thread, *subject, {}, request);
    if (!snapshot->carried.empty()) snapshot->awaited_lock = nullptr;
  }
  if (snapshot) keep_classes_alive(thread, {&*snapshot, 1});
  return snapshot;
}

int64_t live_java_id(const Thread& thread) {
  if (thread.thread_object == nullptr || thread.status == ThreadStatus::kTerminated) return 0;
  return java_thread::id(thread.thread_object);
}

const ThreadSnapshot* find_snapshot(std::span<const ThreadSnapshot> snapshots, int64_t id) {
  const auto found = std::ranges::lower_bound(snapshots, id, {}, &ThreadSnapshot::id);
  return found != snapshots.end() && found->id == id ? &*found : nullptr;
}

// A thread waits for at most one other, so following that link from each finds every cycle.
std::vector<Deadlock> find_deadlocks(std::span<const ThreadSnapshot> snapshots, LockKinds kinds) {
  std::vector<Deadlock> deadlocks;
  std::unordered_set<const ThreadSnapshot*> visited;
  for (const ThreadSnapshot& start : snapshots) {
    Deadlock path;
    const ThreadSnapshot* next = &start;
    while (next != nullptr && visited.insert(next).second) {
      path.push_back(next);
      next = waits_for(*next, snapshots, kinds);
    }
    const auto cycle = std::ranges::find(path, next);
    if (cycle != path.end()) deadlocks.emplace_back(cycle, path.end());
  }
  return deadlocks;
}

}  // namespace bromo
