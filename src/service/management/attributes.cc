#include "service/management/attributes.h"

#include <unistd.h>

#include <atomic>
#include <vector>

#include "base/host.h"
#include "base/launch/flags.h"
#include "base/text.h"
#include "base/uptime.h"
#include "code/compilation_totals.h"
#include "gc/barrier.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/lifetime.h"
#include "jdk/threads/census.h"
#include "loading/loader.h"
#include "objects/strings.h"
#include "service/management/contention_times.h"
#include "service/management/memory_beans.h"
#include "service/thread_clocks.h"
#include "service/verbosity.h"
#include "threads/safepoint.h"

namespace bromo::management {
namespace {

// Both are always measured. The library hides them while they are off.
constinit std::atomic<bool> shows_cpu_time = true;
constinit std::atomic<bool> shows_allocation = true;

std::vector<int32_t> vm_thread_ids(Thread& thread) {
  std::vector<int32_t> ids;
  for_each_thread(thread, [&](Thread& other) {
    if (other.thread_object == nullptr) ids.push_back(other.os_id);
  });
  return ids;
}

uint64_t count_of(Thread& thread, Handle<> bean, LongAttribute attribute) {
  switch (attribute) {
    case LongAttribute::kClassesLoaded:
      return loading_counts().loaded;
    case LongAttribute::kClassesUnloaded:
      return loading_counts().unloaded;
    case LongAttribute::kThreadsStarted:
      return census::thread_counts().started;
    case LongAttribute::kLiveThreads:
      return census::thread_counts().live;
    case LongAttribute::kPeakThreads:
      return census::thread_counts().peak;
    case LongAttribute::kDaemonThreads:
      return census::thread_counts().daemon;
    case LongAttribute::kBootedMillis:
      return start_times().booted_wall_millis;
    case LongAttribute::kCompilationMillis:
      return compilation_totals.nanos / kNanosPerMilli;
    case LongAttribute::kCollectionMillis:
      return heap::collector_status(manager_of(bean)).total_nanos / kNanosPerMilli;
    case LongAttribute::kCollections:
      return heap::collector_status(manager_of(bean)).last.index;
    case LongAttribute::kUptimeMillis:
      return uptime_nanos() / kNanosPerMilli;
    case LongAttribute::kFlagCount:
      return all_flags().size();
    case LongAttribute::kVmThreadCount:
      return vm_thread_ids(thread).size();
    case LongAttribute::kProcessId:
      return getpid();
    case LongAttribute::kPhysicalMemory:
      return available_memory();
    case LongAttribute::kCollectorAttributeCount:
      return kCollectorAttributeCount;
  }
  return UINT64_MAX;
}

}  // namespace

int64_t long_attribute(Thread& thread, Handle<> bean, LongAttribute attribute) {
  return static_cast<int64_t>(count_of(thread, bean, attribute));
}

bool bool_attribute(Thread& thread, BoolAttribute attribute) {
  switch (attribute) {
    case BoolAttribute::kVerboseGc:
      return are_collections_verbose();
    case BoolAttribute::kVerboseClass:
      return are_classes_verbose();
    case BoolAttribute::kThreadContention:
      return is_contention_timed();
    case BoolAttribute::kThreadCpuTime:
      return shows_cpu_time;
    case BoolAttribute::kThreadAllocation:
      return shows_allocation;
  }
  return false;
}

bool set_bool_attribute(Thread& thread, BoolAttribute attribute, bool is_on) {
  const bool was_on = bool_attribute(thread, attribute);
  switch (attribute) {
    case BoolAttribute::kVerboseGc:
      set_verbose_collections(is_on);
      break;
    case BoolAttribute::kVerboseClass:
      set_verbose_classes(is_on);
      break;
    case BoolAttribute::kThreadContention:
      set_contention_timed(thread, is_on);
      break;
    case BoolAttribute::kThreadCpuTime:
      shows_cpu_time = is_on;
      break;
    case BoolAttribute::kThreadAllocation:
      shows_allocation = is_on;
      break;
  }
  return was_on;
}

bool reset_statistic(Thread& thread, jvalue subject, Statistic statistic) {
  switch (statistic) {
    case Statistic::kPeakThreads:
      census::reset_peak_thread_count();
      return true;
    case Statistic::kContentionTime:
      reset_contention_times(subject.j);
      return true;
    case Statistic::kPeakPoolUsage:
      reset_peak_of_pool(pool_of(to_handle(subject.l)));
      return true;
  }
  return false;
}

Result<int32_t> vm_thread_times(Thread& thread, Handle<Array> names, Handle<Array> times) {
  int32_t count = 0;
  for (const int32_t id : vm_thread_ids(thread)) {
    if (count == names->length()) break;
    const std::string line =
        read_text_file(fmt::format("/proc/self/task/{}/comm", id)).value_or("");
    Handle<> name = BROMO_TRY(new_string(thread, split_once(line, '\n').before));
    store_element(names.get(), count, name.get());
    times->data<int64_t>()[count++] = thread_cpu_nanos(id, CpuClock::kTotal);
  }
  return count;
}

}  // namespace bromo::management
