#include "gc/stress.h"

#include <atomic>

#include "base/options.h"
#include "gc/collectors/collection_pause.h"
#include "gc/collectors/concurrent_cycle.h"
#include "gc/collectors/garbage_collector.h"

namespace bromo::gc::stress {
namespace {

constexpr uint64_t kMostRefillsBeforeFailure = 3;
// Each collection is one of this many choices. All but these two are young collections.
constexpr uint64_t kChoices = 16;
constexpr uint64_t kFullChoice = 0, kConcurrentChoice = 1;

std::atomic<uint64_t> choices = 0;
std::atomic<uint64_t> allocations = 0;
std::atomic<uint64_t> evacuations = 0;

bool is_multiple(std::atomic<uint64_t>& counter, uint64_t interval) {
  return interval != 0 && ++counter % interval == 0;
}

void collect(Thread& thread) {
  CollectionPause pause(thread, CollectionPause::Moves::kIfPossible);
  if (!pause.may_move_objects()) return;
  uint64_t choice = random_below(kChoices);
  ConcurrentCycle* cycle = the_collector->cycle();
  bool is_done = false;
  if (choice == kConcurrentChoice && cycle != nullptr && !cycle->is_active()) {
    is_done = the_collector->start_cycle(pause.world(), GcCause::kStress);
  } else if (choice != kFullChoice) {
    is_done = the_collector->collect_young(pause.world(), {GcCause::kStress});
  }
  if (!is_done) the_collector->collect_full(pause.world(), {GcCause::kStress});
}

}  // namespace

// The SplitMix64 generator.
uint64_t random_below(uint64_t bound) {
  uint64_t bits = options().stress_seed + ++choices * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return (bits ^ (bits >> 31)) % bound;
}

void count_allocation(Thread& thread) {
  if (is_multiple(allocations, options().stress_gc_interval)) collect(thread);
}

size_t refills_before_promotion_failure() {
  if (!is_multiple(evacuations, options().stress_promotion_failure)) return SIZE_MAX;
  return random_below(kMostRefillsBeforeFailure + 1);
}

}  // namespace bromo::gc::stress
