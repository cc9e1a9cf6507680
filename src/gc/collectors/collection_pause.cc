// A thread enters or leaves a critical section only while it is running, so the count is steady in
// a pause. A collection that finds one open lets the world go on, with the door shut to new ones.
#include "gc/collectors/collection_pause.h"

#include <atomic>

#include "base/os.h"
#include "gc/allocation.h"
#include "gc/heap.h"
#include "gc/snapshot.h"

namespace bromo {
namespace {

constexpr int64_t kLongCriticalSectionNanos = 1'000'000'000;

std::atomic<uint32_t> critical_threads = 0;
std::atomic<uint32_t> waiting_collections = 0;

bool wait_for_zero(Thread& thread, std::atomic<uint32_t>& counter, os::Deadline deadline) {
  SafeScope safe(thread);
  for (uint32_t seen = 0; (seen = counter.load()) != 0;) {
    if (!os::futex_wait(counter, seen, deadline)) return false;
  }
  return true;
}

}  // namespace

gc::CollectionPause::CollectionPause(Thread& thread, Moves moves) {
  world_.emplace(thread);
  if (critical_threads.load() != 0 && moves != Moves::kIfPossible && thread.critical_depth == 0) {
    os::Deadline deadline;
    if (moves == Moves::kPreferably) deadline = os::deadline_after(kLongCriticalSectionNanos);
    waiting_collections++;
    for (bool is_patient = true; is_patient && critical_threads.load() != 0;) {
      world_.reset();
      is_patient = wait_for_zero(thread, critical_threads, deadline);
      world_.emplace(thread);
    }
    if (--waiting_collections == 0) os::futex_wake(waiting_collections);
  }
  may_move_objects_ = critical_threads.load() == 0;
  for (Thread* each : world_->threads()) {
    retire_allocation_buffer(*each);
    snapshot::flush(*each);
  }
}

bool gc::is_collection_held_off() { return waiting_collections.load() != 0; }

void gc::abandon_critical_section(Thread& thread) {
  while (thread.critical_depth > 0) heap::exit_critical(thread);
}

void heap::enter_critical(Thread& thread) {
  if (thread.critical_depth == 0) {
    if (waiting_collections.load() != 0) wait_for_zero(thread, waiting_collections, {});
    critical_threads++;
  }
  thread.critical_depth++;
}

void heap::exit_critical(Thread& thread) {
  if (thread.critical_depth == 0 || --thread.critical_depth > 0) return;
  if (--critical_threads == 0 && waiting_collections.load() != 0) os::futex_wake(critical_threads);
}

}  // namespace bromo
