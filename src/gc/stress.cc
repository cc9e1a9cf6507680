#include "gc/stress.h"

#include <atomic>

#include "base/options.h"

namespace bromo::gc::stress {
namespace {

constexpr uint64_t kMostRefillsBeforeFailure = 3;

std::atomic<uint64_t> choices = 0;
std::atomic<uint64_t> allocations = 0;
std::atomic<uint64_t> evacuations = 0;

bool is_multiple(std::atomic<uint64_t>& counter, uint64_t interval) {
  return interval != 0 && ++counter % interval == 0;
}

}  // namespace

// The SplitMix64 generator.
uint64_t random_below(uint64_t bound) {
  uint64_t bits = options().stress_seed + ++choices * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return (bits ^ (bits >> 31)) % bound;
}

bool is_collection_due() { return is_multiple(allocations, options().stress_gc_interval); }

size_t refills_before_promotion_failure() {
  if (!is_multiple(evacuations, options().stress_promotion_failure)) return SIZE_MAX;
  return random_below(kMostRefillsBeforeFailure + 1);
}

}  // namespace bromo::gc::stress
