// What each Java thread is doing at one instant, for thread dumps, ThreadInfo and deadlock search.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "objects/backtrace.h"
#include "threads/thread.h"

namespace bromo {

struct HeldMonitor {
  static constexpr int32_t kNoFrame = -1;  // Entered through JNI, or by a hidden method.

  Handle<> object;
  int32_t depth;  // In the stack trace.
};

struct ThreadSnapshot {
  Handle<> thread_object;
  int64_t id = 0;
  int32_t os_id = 0;
  ThreadStatus status = ThreadStatus::kNew;
  bool is_in_native = false;
  Handle<> awaited_lock;  // A monitor, or the blocker of a parked thread.
  Handle<> lock_owner;    // The java.lang.Thread that holds it.
  uint64_t blocked_count = 0;
  uint64_t waited_count = 0;
  std::vector<TraceEntry> trace;
  std::vector<HeldMonitor> monitors;    // Innermost first.
  std::vector<Handle<>> synchronizers;  // The java.util.concurrent locks that it owns.
  Handle<> carrier;                     // Of a virtual thread that is mounted.
  std::vector<ThreadSnapshot> carried;  // The virtual thread of a carrier, if it has one.
};

struct SnapshotRequest {
  std::optional<std::span<const int64_t>> ids;  // Empty for all threads.
  size_t max_depth = SIZE_MAX;
  bool with_monitors = false;
  bool with_synchronizers = false;  // Finding them takes a walk of the heap.
};

// Stops the world. The result has the platform threads, is ordered by id, and lasts as long as the
// caller's handles.
std::vector<ThreadSnapshot> take_thread_snapshots(Thread& thread, const SnapshotRequest& request);
// Of one platform or virtual thread, with its monitors. Empty if it is not alive.
std::optional<ThreadSnapshot> take_thread_snapshot(Thread& thread, Handle<> thread_object);
// Null if no thread has that id.
const ThreadSnapshot* find_snapshot(std::span<const ThreadSnapshot> snapshots, int64_t id);

// Threads that each wait for a lock that the next one holds, the last for the first.
using Deadlock = std::vector<const ThreadSnapshot*>;
enum class LockKinds : uint8_t { kMonitors, kMonitorsAndSynchronizers };
std::vector<Deadlock> find_deadlocks(std::span<const ThreadSnapshot> snapshots, LockKinds kinds);

// Thread.getId, or 0 for a thread of the VM's own and for one that is starting or has ended.
int64_t live_java_id(const Thread& thread);

inline bool is_parked(ThreadStatus status) {
  return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
}

}  // namespace bromo
