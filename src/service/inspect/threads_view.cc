// Each thread's state, frames and awaited lock.
#include <algorithm>

#include "model/class.h"
#include "objects/java_thread.h"
#include "service/inspect/views.h"
#include "service/thread_clocks.h"
#include "service/thread_dump.h"
#include "service/thread_snapshot.h"

namespace bromo::inspector {
namespace {

constexpr size_t kMostFrames = 40;

JsonObject describe_thread(const ThreadSnapshot& snapshot, bool is_deadlocked) {
  JsonArray frames;
  for (const TraceEntry entry : snapshot.trace) frames.add(describe_position(entry));
  JsonObject json;
  json.add("id", snapshot.id)
      .add("name", java_thread::name(snapshot.thread_object.get()))
      .add("state", state_name(snapshot.status))
      .add("cpuNanos", thread_cpu_nanos(snapshot.os_id, CpuClock::kTotal))
      .add("daemon", java_thread::is_daemon(snapshot.thread_object.get()))
      .add("deadlocked", is_deadlocked)
      .add("frames", frames);
  if (snapshot.awaited_lock) json.add("lock", snapshot.awaited_lock->cls()->external_name());
  if (snapshot.lock_owner) json.add("owner", java_thread::name(snapshot.lock_owner.get()));
  return json;
}

}  // namespace

JsonObject threads_view(Thread& thread) {
  const std::vector<ThreadSnapshot> all = take_thread_snapshots(thread, {.max_depth = kMostFrames});
  Deadlock stuck;
  for (const Deadlock& deadlock : find_deadlocks(all, LockKinds::kMonitorsAndSynchronizers)) {
    stuck.insert(stuck.end(), deadlock.begin(), deadlock.end());
  }
  JsonArray threads;
  for (const ThreadSnapshot& snapshot : all) {
    threads.add(describe_thread(snapshot, std::ranges::count(stuck, &snapshot) > 0));
  }
  return JsonObject().add("threads", threads);
}

std::string method_label(const Method& method) {
  return fmt::format("{}.{}", method.holder->external_name(), method.name());
}

}  // namespace bromo::inspector
