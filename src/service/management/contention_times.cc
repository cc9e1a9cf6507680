// While timing is on, this file stands in front of the hook through which a thread publishes its
// status, and charges the time since the last change to the status that is ending.
#include "service/management/contention_times.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "base/os.h"
#include "base/uptime.h"
#include "objects/java_thread.h"
#include "threads/safepoint.h"

namespace bromo::management {
namespace {

struct Stopwatch {
  ThreadStatus status = ThreadStatus::kRunnable;
  int64_t since = 0;
  int64_t blocked_nanos = 0;
  int64_t waited_nanos = 0;

  void charge() {
    const int64_t now = os::monotonic_nanos();
    if (status == ThreadStatus::kBlocked) {
      blocked_nanos += now - since;
    } else if (status != ThreadStatus::kRunnable) {
      waited_nanos += now - since;
    }
    since = now;
  }
};

struct Stopwatches {
  std::mutex mutex;
  std::unordered_map<int64_t, Stopwatch> by_thread_id;
};

Stopwatches& stopwatches() {
  static Stopwatches all;
  return all;
}

// Null while timing is off.
constinit std::atomic<void (*)(Thread&, ThreadStatus)> untimed_publish = nullptr;

void note_status(const Thread& thread, ThreadStatus status) {
  if (thread.thread_object == nullptr) return;
  const int64_t id = java_thread::id(thread.thread_object);
  const std::lock_guard lock(stopwatches().mutex);
  Stopwatch& stopwatch = stopwatches().by_thread_id[id];
  stopwatch.charge();
  stopwatch.status = status;
  if (status == ThreadStatus::kTerminated) stopwatches().by_thread_id.erase(id);
}

void publish_and_time(Thread& thread, ThreadStatus status) {
  note_status(thread, status);
  untimed_publish.load()(thread, status);
}

}  // namespace

bool is_contention_timed() { return untimed_publish != nullptr; }

// A thread publishes its status only while it is running, so none is in the hook during a pause.
void set_contention_timed(Thread& thread, bool is_on) {
  const WorldStopped pause(thread);
  if (is_on == is_contention_timed()) return;
  stopwatches().by_thread_id.clear();
  if (is_on) {
    untimed_publish = std::exchange(thread_hooks.publish_status, publish_and_time);
    for (const Thread* other : pause.threads()) note_status(*other, other->status);
  } else {
    thread_hooks.publish_status = untimed_publish.exchange(nullptr);
  }
}

ContentionTimes contention_times(int64_t thread_id) {
  if (!is_contention_timed()) return {};
  const std::lock_guard lock(stopwatches().mutex);
  const auto found = stopwatches().by_thread_id.find(thread_id);
  if (found == stopwatches().by_thread_id.end()) return {0, 0};
  Stopwatch& stopwatch = found->second;
  stopwatch.charge();
  return {stopwatch.blocked_nanos / kNanosPerMilli, stopwatch.waited_nanos / kNanosPerMilli};
}

void reset_contention_times(int64_t thread_id) {
  const std::lock_guard lock(stopwatches().mutex);
  for (auto& [id, stopwatch] : stopwatches().by_thread_id) {
    if (thread_id == 0 || id == thread_id) stopwatch = {stopwatch.status, os::monotonic_nanos()};
  }
}

}  // namespace bromo::management
