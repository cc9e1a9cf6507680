#include "service/management/thread_beans.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "gc/memory_pools.h"
#include "jdk/stack/trace_elements.h"
#include "objects/java_arrays.h"
#include "service/management/contention_times.h"
#include "service/thread_clocks.h"
#include "service/thread_snapshot.h"
#include "threads/safepoint.h"

namespace bromo::management {
namespace {

constexpr int32_t kInNativeFlag = 0x400000;  // Added to the thread's status.

constinit BootClass thread_class{"java/lang/Thread"};
constinit BootClass thread_info_class{"java/lang/management/ThreadInfo"};
constinit JavaMethod thread_info_constructor{
    "java/lang/management/ThreadInfo", "<init>",
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

std::vector<int64_t> read_ids(Handle<Array> ids) {
  return {ids->data<int64_t>(), ids->data<int64_t>() + ids->length()};
}

size_t depth_limit(int32_t max_depth) { return max_depth < 0 ? SIZE_MAX : max_depth; }

Result<Handle<>> new_thread_info(Thread& thread, const ThreadSnapshot& snapshot) {
  const auto monitor_count = static_cast<int32_t>(snapshot.monitors.size());
  Handle<Array> depths =
      BROMO_TRY(allocate_primitive_array(thread, BasicType::kInt, monitor_count));
  std::vector<Handle<>> locked;
  for (int32_t i = 0; i < monitor_count; i++) {
    locked.push_back(snapshot.monitors[i].object);
    depths->data<int32_t>()[i] = snapshot.monitors[i].depth;
  }
  Handle<Array> monitors = BROMO_TRY(new_object_array(thread, locked));
  Handle<Array> synchronizers = BROMO_TRY(new_object_array(thread, snapshot.synchronizers));
  Handle<Array> trace = BROMO_TRY(new_trace_elements(thread, snapshot.trace));
  const int32_t state = to_number(snapshot.status) | (snapshot.is_in_native ? kInNativeFlag : 0);
  const ContentionTimes times = contention_times(snapshot.id);
  return thread_info_constructor.construct(
      thread, snapshot.thread_object, state, snapshot.awaited_lock, snapshot.lock_owner,
      snapshot.blocked_count, times.blocked_millis, snapshot.waited_count, times.waited_millis,
      trace, monitors, depths, synchronizers);
}

Result<void> store_thread_infos(Thread& thread, std::span<const ThreadSnapshot> snapshots,
                                std::span<const int64_t> ids, Handle<Array> infos) {
  for (int32_t i = 0; i < infos->length(); i++) {
    const ThreadSnapshot* snapshot = find_snapshot(snapshots, ids[i]);
    if (snapshot == nullptr) continue;
    const HandleScope scope(thread);
    Handle<> info = BROMO_TRY(new_thread_info(thread, *snapshot));
    store_element(infos.get(), i, info.get());
  }
  return {};
}

using Measure = FunctionRef<int64_t(Thread&)>;

int64_t measure_one(Thread& thread, int64_t id, Measure measure) {
  if (id == 0) return measure(thread);
  int64_t result = -1;
  for_each_thread(thread, [&](Thread& other) {
    if (live_java_id(other) == id) result = measure(other);
  });
  return result;
}

void measure_each(Thread& thread, Handle<Array> ids, Handle<Array> results, Measure measure) {
  std::unordered_map<int64_t, int64_t> measured;
  for_each_thread(thread, [&](Thread& other) { measured[live_java_id(other)] = measure(other); });
  for (int32_t i = 0; i < ids->length(); i++) {
    const auto found = measured.find(ids->data<int64_t>()[i]);
    if (found != measured.end()) results->data<int64_t>()[i] = found->second;
  }
}

int64_t cpu_time_of(const Thread& thread, bool is_total) {
  const int64_t total = thread_cpu_nanos(thread.os_id, CpuClock::kTotal);
  // User time is sampled at clock ticks, so it can run ahead of the total.
  return is_total ? total : std::min(total, thread_cpu_nanos(thread.os_id, CpuClock::kUser));
}

int64_t allocation_of(Thread& thread) {
  return static_cast<int64_t>(heap::allocated_bytes(thread));
}

}  // namespace

Result<int32_t> get_thread_infos(Thread& thread, Handle<Array> ids, int32_t max_depth,
                                 Handle<Array> infos) {
  const std::vector<int64_t> wanted = read_ids(ids);
  const std::vector<ThreadSnapshot> snapshots =
      take_thread_snapshots(thread, {.ids = wanted, .max_depth = depth_limit(max_depth)});
  BROMO_TRY(store_thread_infos(thread, snapshots, wanted, infos));
  return 0;
}

Result<Handle<Array>> dump_threads(Thread& thread, Handle<Array> ids, bool with_monitors,
                                   bool with_synchronizers, int32_t max_depth) {
  SnapshotRequest request = {.max_depth = depth_limit(max_depth),
                             .with_monitors = with_monitors,
                             .with_synchronizers = with_synchronizers};
  std::vector<int64_t> wanted;
  if (ids) request.ids = wanted = read_ids(ids);
  const std::vector<ThreadSnapshot> snapshots = take_thread_snapshots(thread, request);
  if (!ids) {
    for (const ThreadSnapshot& snapshot : snapshots) wanted.push_back(snapshot.id);
  }
  Handle<Array> infos =
      BROMO_TRY(thread_info_class.allocate_array(thread, static_cast<int32_t>(wanted.size())));
  BROMO_TRY(store_thread_infos(thread, snapshots, wanted, infos));
  return infos;
}

Result<Handle<Array>> find_deadlocked_threads(Thread& thread, bool monitors_only) {
  const std::vector<ThreadSnapshot> snapshots = take_thread_snapshots(thread, {.max_depth = 0});
  const auto kinds = monitors_only ? LockKinds::kMonitors : LockKinds::kMonitorsAndSynchronizers;
  std::vector<Handle<>> members;
  for (const Deadlock& deadlock : find_deadlocks(snapshots, kinds)) {
    for (const ThreadSnapshot* member : deadlock) members.push_back(member->thread_object);
  }
  if (members.empty()) return nullptr;
  return new_array_of(thread, thread_class, members);
}

int64_t thread_cpu_time(Thread& thread, int64_t id, bool is_total) {
  return measure_one(thread, id, [&](Thread& other) { return cpu_time_of(other, is_total); });
}

void thread_cpu_times(Thread& thread, Handle<Array> ids, Handle<Array> times, bool is_total) {
  measure_each(thread, ids, times, [&](Thread& other) { return cpu_time_of(other, is_total); });
}

int64_t thread_allocation(Thread& thread, int64_t id) {
  return measure_one(thread, id, [](Thread& other) { return allocation_of(other); });
}

void thread_allocations(Thread& thread, Handle<Array> ids, Handle<Array> sizes) {
  measure_each(thread, ids, sizes, [](Thread& other) { return allocation_of(other); });
}

}  // namespace bromo::management
