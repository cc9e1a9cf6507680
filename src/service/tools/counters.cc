// The VM keeps its figures where they arise, and one thread copies them out from time to time under
// the names that the JDK's tools know. A tick is a nanosecond.
#include "service/tools/counters.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "base/launch/command_line.h"
#include "base/text.h"
#include "base/uptime.h"
#include "base/version.h"
#include "code/compilation_totals.h"
#include "jdk/lifetime.h"
#include "jdk/threads/census.h"
#include "loading/loader.h"
#include "loading/loading_totals.h"
#include "service/flags_in_force.h"
#include "service/management/pools.h"
#include "service/tools/counter_file.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

using enum CounterUnit;

constexpr std::chrono::milliseconds kSamplePeriod{200};
constexpr size_t kCauseCapacity = 80;

constexpr size_t kMethodCapacity = 160;

constinit std::mutex file_mutex;  // Guards the rest. Never held across a safepoint.
constinit CounterFile* published_file = nullptr;
constinit bool may_create_file = true;

void set_constants(CounterFile& file) {
  file.set("sun.rt.javaCommand", given_property("sun.java.command"));
  file.set("java.rt.vmArgs", join(options().arguments, ' '));
  file.set("java.rt.vmFlags", "");
  file.set("java.property.java.home", options().java_home);
  file.set("java.property.java.version", jdk_version_text());
  file.set("java.property.java.vm.name", kVmName);
  file.set("java.property.java.vm.vendor", kVmVendor);
  file.set("java.property.java.vm.version", vm_version());
  file.set("java.property.java.vm.info", vm_info());
  // The first digit says whether tools may attach.
  file.set("sun.rt.jvmCapabilities", options().disable_attach_mechanism ? "00" : "10");
  file.set("sun.rt.createVmBeginTime", kNone, start_times().start_wall_millis);
  file.set("sun.rt.vmInitDoneTime", kNone, start_times().booted_wall_millis);
  file.set("sun.os.hrt.frequency", kHertz, kNanosPerSecond);
  file.set("sun.gc.policy.maxTenuringThreshold", kNone, options().max_tenuring_threshold);
}

void set_space(CounterFile& file, const std::string& prefix, MemoryUsage usage) {
  file.set(prefix + ".used", kBytes, usage.used);
  file.set(prefix + ".capacity", kBytes, usage.committed);
  file.set(prefix + ".minCapacity", kBytes, usage.initial);
  file.set(prefix + ".maxCapacity", kBytes,
           usage.max == kUndefinedSize ? usage.committed : usage.max);
}

void set_generation(CounterFile& file, int index, std::span<const MemoryUsage> spaces) {
  const std::string prefix = fmt::format("sun.gc.generation.{}", index);
  MemoryUsage total;
  for (size_t i = 0; i < spaces.size(); i++) {
    set_space(file, fmt::format("{}.space.{}", prefix, i), spaces[i]);
    total.initial += spaces[i].initial;
    total.used += spaces[i].used;
    total.committed += spaces[i].committed;
    total.max += spaces[i].max == kUndefinedSize ? spaces[i].committed : spaces[i].max;
  }
  set_space(file, prefix, total);
  file.set(prefix + ".spaces", kNone, spaces.size());
}

void set_memory(CounterFile& file) {
  const auto usage = [](size_t pool) { return management::status_of_pool(pool).usage; };
  MemoryUsage empty_survivor = usage(kSurvivorPool);
  empty_survivor.used = 0;
  set_generation(file, 0, std::array{usage(kEdenPool), empty_survivor, usage(kSurvivorPool)});
  set_generation(file, 1, std::array{usage(kOldPool)});
  set_space(file, "sun.gc.metaspace", usage(management::kMetaspacePool));
}

void set_collectors(CounterFile& file) {
  CollectionRecord latest = {.cause = "No GC"};
  for (size_t collector = 0; collector < kCollectorCount; collector++) {
    const CollectorStatus status = heap::collector_status(collector);
    const std::string prefix = fmt::format("sun.gc.collector.{}", collector);
    file.set(prefix + ".name", status.name);
    file.set(prefix + ".invocations", kEvents, status.last.index);
    file.set(prefix + ".time", kTicks, status.total_nanos);
    file.set(prefix + ".lastEntryTime", kTicks, status.last.start_nanos);
    file.set(prefix + ".lastExitTime", kTicks, status.last.end_nanos);
    if (status.last.end_nanos > latest.end_nanos) latest = status.last;
  }
  file.set("sun.gc.lastCause", latest.cause, kCauseCapacity);
  file.set("sun.gc.cause", "No GC");  // A sample is never taken during a pause.
}

void set_tenuring(CounterFile& file) {
  static constinit uint64_t collections_seen = UINT64_MAX;
  const uint64_t collections = heap::collector_status(kYoungCollector).last.index;
  if (std::exchange(collections_seen, collections) == collections) return;
  uint64_t threshold = options().max_tenuring_threshold;
  for (const Pause& pause : heap::recent_pauses()) {
    if (pause.title.starts_with("Young")) threshold = pause.survival.tenuring_threshold;
  }
  const uint64_t survivor_size = heap::pool_status(kSurvivorPool).usage.committed;
  file.set("sun.gc.policy.tenuringThreshold", kNone, threshold);
  file.set("sun.gc.policy.desiredSurvivorSize", kBytes,
           survivor_size * options().target_survivor_ratio / 100);
}

void set_counts(CounterFile& file) {
  file.set("sun.os.hrt.ticks", kTicks, uptime_nanos());
  const census::ThreadCounts threads = census::thread_counts();
  file.set("java.threads.live", kNone, threads.live);
  file.set("java.threads.daemon", kNone, threads.daemon);
  file.set("java.threads.livePeak", kNone, threads.peak);
  file.set("java.threads.started", kEvents, threads.started);
}

void set_classes(CounterFile& file) {
  file.set("java.cls.loadedClasses", kEvents, loading_counts().loaded);
  file.set("java.cls.unloadedClasses", kEvents, loading_counts().unloaded);
  file.set("sun.cls.loadedBytes", kBytes, loading_totals.loaded_bytes);
  file.set("sun.cls.unloadedBytes", kBytes, loading_totals.unloaded_bytes);
  // The tools add these, for HotSpot's class data sharing, to those above.
  file.set("java.cls.sharedLoadedClasses", kEvents, 0);
  file.set("java.cls.sharedUnloadedClasses", kEvents, 0);
  file.set("sun.cls.sharedLoadedBytes", kBytes, 0);
  file.set("sun.cls.sharedUnloadedBytes", kBytes, 0);
}

void set_loading_steps(CounterFile& file) {
  const LoadingTotals& totals = loading_totals;
  file.set("sun.cls.time", kTicks,
           totals.parsing.nanos + totals.building.nanos + totals.verifying.nanos +
               totals.preparing.nanos);
  file.set("sun.cls.parseClassTime.self", kTicks, totals.parsing.nanos);
  file.set("sun.cls.verifiedClasses", kEvents, totals.verifying.count);
  file.set("sun.cls.classVerifyTime.self", kTicks, totals.verifying.nanos);
  file.set("sun.cls.linkedClasses", kEvents, totals.preparing.count);
  file.set("sun.cls.initializedClasses", kEvents, totals.initializing.count);
  file.set("sun.cls.classInitTime.self", kTicks, totals.initializing.nanos);
}

void set_compilations(CounterFile& file) {
  CompilationTotals& totals = compilation_totals;
  const std::lock_guard lock(totals.mutex);
  file.set("sun.ci.totalCompiles", kEvents, totals.compiled);
  file.set("sun.ci.totalBailouts", kEvents, totals.failed);
  file.set("sun.ci.totalInvalidates", kEvents, totals.invalidated);
  file.set("java.ci.totalTime", kTicks, totals.nanos);
  file.set("sun.ci.lastMethod", totals.last_compiled.method, kMethodCapacity);
  file.set("sun.ci.lastType", kNone, to_number(totals.last_compiled.kind));
  file.set("sun.ci.lastSize", kBytes, totals.last_compiled.bytecode_size);
  file.set("sun.ci.lastFailedMethod", totals.last_failed.method, kMethodCapacity);
  file.set("sun.ci.lastFailedType", kNone, to_number(totals.last_failed.kind));
}

// Looking the user up may block, so the thread is safe meanwhile.
void create_file_once(Thread& thread) {
  const SafeScope safe(thread);
  const std::lock_guard lock(file_mutex);
  static CounterFile file;
  if (!std::exchange(may_create_file, false) || !options().use_perf_data || !file.create()) return;
  set_constants(file);
  published_file = &file;
  loading_totals.is_timed = true;
}

void publish_now_and_then(Thread& thread) {
  while (true) {
    publish_counters(thread);
    const SafeScope safe(thread);
    std::this_thread::sleep_for(kSamplePeriod);
  }
}

}  // namespace

void publish_counters(Thread& thread) {
  create_file_once(thread);
  const std::lock_guard lock(file_mutex);
  if (published_file == nullptr) return;
  for (const auto set : {set_memory, set_collectors, set_counts, set_tenuring, set_classes,
                         set_loading_steps, set_compilations}) {
    set(*published_file);
  }
  published_file->mark_ready();
}

void start_counters() {
  if (options().use_perf_data) start_vm_thread("Counters", publish_now_and_then);
}

void remove_counters() {
  const std::lock_guard lock(file_mutex);
  may_create_file = false;
  if (published_file != nullptr) published_file->remove();
}

}  // namespace bromo
