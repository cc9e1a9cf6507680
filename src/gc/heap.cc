// Chooses the collector, and runs the collections that are asked for by name.
#include "gc/heap.h"

#include <algorithm>

#include "base/host.h"
#include "base/launch/flags.h"
#include "base/log.h"
#include "gc/allocation.h"
#include "gc/collectors/cms.h"
#include "gc/collectors/collection_pause.h"
#include "gc/collectors/g1/g1.h"
#include "gc/collectors/generational.h"
#include "gc/idle.h"
#include "gc/memory/object_slots.h"
#include "gc/snapshot.h"

namespace bromo::heap {
namespace {

using gc::CollectionPause;
using gc::GenerationalCollector;
using gc::the_collector;

gc::HeapSizes sizes;

gc::GarbageCollector* make_collector() {
  switch (collector()) {
    case Collector::kSerial:
      return new GenerationalCollector(GenerationalCollector::kSerial, sizes);
    case Collector::kParNew:
      return new GenerationalCollector(GenerationalCollector::kParNew, sizes);
    case Collector::kCms:
      return new gc::CmsCollector(sizes);
    case Collector::kG1:
      return new gc::G1Collector(sizes);
    default:
      return new GenerationalCollector(GenerationalCollector::kParallel, sizes);
  }
}

// An error for the user, or nothing.
std::string check_flags(const Options& options) {
  if (std::max(options.max_heap_size, options.initial_heap_size) > gc::kLargestHeap) {
    return fmt::format("The maximum heap size is too large: Bromo's largest heap is {} GB",
                       gc::kLargestHeap / kGB);
  }
  if (options.max_new_size != 0 && options.new_size > options.max_new_size) {
    log<LogLevel::kWarning>(LogTag::kGcErgo,
                            "NewSize ({}k) is greater than MaxNewSize ({}k), and wins",
                            options.new_size / kKB, options.max_new_size / kKB);
  }
  if (options.min_heap_free_ratio > options.max_heap_free_ratio &&
      is_flag_given("MinHeapFreeRatio", options) && is_flag_given("MaxHeapFreeRatio", options)) {
    return fmt::format("MinHeapFreeRatio ({}) must be less than or equal to MaxHeapFreeRatio ({})",
                       options.min_heap_free_ratio, options.max_heap_free_ratio);
  }
  return {};
}

void log_sizes() {
  log(LogTag::kGcInit, "Heap Initial Capacity: {}M", sizes.initial / kMB);
  log(LogTag::kGcInit, "Heap Max Capacity: {}M", sizes.max / kMB);
  if (collector() != Collector::kSerial && is_logged(LogTag::kGcInit)) {
    log(LogTag::kGcInit, "Parallel Workers: {}", gc::max_worker_count());
  }
}

bool prefers_concurrent_cycle(GcCause cause) {
  if (cause == GcCause::kSystemGc) return options().explicit_gc_invokes_concurrent;
  return cause == GcCause::kMetadataThreshold &&
         (collector() != Collector::kCms || options().cms_class_unloading_enabled);
}

// Runs a whole cycle that starts after this call, while only the calling thread waits.
void collect_concurrently(Thread& thread, gc::ConcurrentCycle& cycle, GcCause cause) {
  cycle.wait_until_inactive(thread);
  {
    CollectionPause pause(thread, CollectionPause::Moves::kPreferably);
    if (!cycle.is_active() && pause.may_move_objects() &&
        !the_collector->start_cycle(pause.world(), cause)) {
      the_collector->collect_full(pause.world(), {cause});
    }
  }
  cycle.wait_until_inactive(thread);
}

}  // namespace

Collector collector() {
  return options().collector == Collector::kDefault ? Collector::kParallel : options().collector;
}

std::string initialize(const Options& options) {
  if (std::string error = check_flags(options); !error.empty()) return error;
  sizes = gc::HeapSizes::from(options, available_memory());
  if (size_t young = std::max(options.new_size, options.max_new_size); young >= sizes.max) {
    log<LogLevel::kWarning>(
        LogTag::kGcErgo, "The young generation ({}k) must be smaller than the heap, and gets {}k",
        young / kKB, sizes.young_max / kKB);
  }
  the_collector = make_collector();
  log(LogTag::kGc, "Using {}", the_collector->names().title);
  if (!the_collector->reserve()) {
    return fmt::format("Could not reserve enough space for {}KB object heap", sizes.max / kKB);
  }
  log_sizes();
  return {};
}

void set_reference_layout(const ReferenceLayout& layout) { gc::reference_layout = layout; }

void set_class_unloader(void (*unload)()) { gc::class_unloader = unload; }

void on_thread_attached(Thread& thread) {
  thread.card_base = gc::card_table.base();
  gc::snapshot::attach(thread);
}

void on_thread_detaching(Thread& thread) {
  gc::abandon_critical_section(thread);
  gc::retire_allocation_buffer(thread);
  gc::snapshot::detach(thread);
}

void collect(Thread& thread, GcCause cause) {
  if (gc::ConcurrentCycle* cycle = the_collector->cycle();
      cycle && prefers_concurrent_cycle(cause)) {
    return collect_concurrently(thread, *cycle, cause);
  }
  CollectionPause pause(thread, CollectionPause::Moves::kPreferably);
  if (!pause.may_move_objects()) return;
  the_collector->collect_full(
      pause.world(),
      {.cause = cause, .clears_soft_references = cause == GcCause::kMetadataExhausted});
}

bool has_pending_references() { return !gc::pending_list::is_empty(); }

Object* take_pending_references() { return gc::pending_list::take(); }

// The Reference Handler spends its life here, which saves a thread for watching the clock.
void wait_for_pending_references(Thread& thread) {
  static constinit gc::IdleWatch idle_watch;
  while (true) {
    {
      SafeScope safe(thread);
      if (gc::pending_list::wait(os::deadline_after(gc::IdleWatch::kPeriodNanos))) return;
    }
    if (sizes.is_frugal && idle_watch.is_time_to_shrink()) collect(thread, GcCause::kIdle);
  }
}

void log_at_exit() {
  if (!is_logged(LogTag::kGcHeapExit)) return;
  log(LogTag::kGcHeapExit, "Heap");
  for (size_t pool = 0; pool < kHeapPoolCount; pool++) {
    PoolStatus status = pool_status(pool);
    log(LogTag::kGcHeapExit, " {:<18} total {}K, used {}K", status.name,
        status.usage.committed / kKB, status.usage.used / kKB);
  }
}

MemoryUsage usage() {
  MemoryUsage total{.initial = sizes.initial, .max = the_collector->max_capacity()};
  for (const MemoryUsage& pool : the_collector->pool_usages()) {
    total.used += pool.used;
    total.committed += pool.committed;
  }
  total.committed = std::min(total.committed, total.max);
  total.used = std::min(total.used, total.committed);
  return total;
}

}  // namespace bromo::heap
