// Workers take units in order. Updating a unit's references needs only the tables, so it never
// waits; sliding waits for the earlier units whose objects are still in the way.
#include "gc/tracing/compaction.h"

#include <bit>
#include <cstring>

#include "base/native_memory.h"
#include "gc/memory/heap_memory.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/role_map.h"
#include "gc/memory/slot_map.h"
#include "gc/tracing/roots.h"
#include "gc/tracing/workers.h"

// Each new address costs a population count, which every processor that runs the VM has.
#define BROMO_COUNTS_BITS [[gnu::target("popcnt"), gnu::flatten]]

namespace bromo::gc {
namespace {

constexpr size_t kBlockSize = MarkMap::kBytesPerWord;
constexpr size_t kLargeRun = 256 * kKB;
constexpr size_t kStripeSize = MarkMap::kStripeSize;

// For each block, the compressed address that its first marked word would move to if it belonged
// to the unit that starts in this stripe.
constinit SideTable<uint32_t, std::countr_zero(kBlockSize)> block_destinations;

// Going from header to header would miss the cache one object at a time.
void prefetch(Range source) {
  source.end = std::min(source.end, source.start + kStripeSize);
  for (Address line = source.start; line < source.end; line += kCacheLineSize) {
    if (mark_map[line] >> MarkMap::position(line) != 0) __builtin_prefetch(pointer_at<char>(line));
  }
}

// A large array may have pages that the program never wrote, and these cost no memory until they
// are written here.
void move_down(Range source, Address place) {
  size_t step = source.size() > kLargeRun ? kPageSize : source.size();
  for (; source.start < source.end; source.start += step, place += step) {
    size_t size = std::min(step, source.size());
    const auto* from = pointer_at<void>(source.start);
    auto* to = pointer_at<void>(place);
    if (step != kPageSize || std::memcmp(to, from, size) != 0) std::memmove(to, from, size);
  }
}

}  // namespace

Compaction::Compaction() {
  if (!block_destinations.is_reserved() && !block_destinations.reserve(heap_range())) {
    exit_for_native_memory();
  }
}

BROMO_COUNTS_BITS void Compaction::plan(Range range, Placer place) {
  card_table.clean(range);
  slot_map.clear(range, Sharing::kAlone);
  for (Address stripe = range.start; stripe < range.end; stripe += kStripeSize) {
    Address next_stripe = stripe + kStripeSize;
    Address first = mark_map.find_set({mark_map.end_of_overhang(stripe), next_stripe});
    if (first == next_stripe) continue;
    Range source{first, mark_map.end_of_overhang(next_stripe)};
    size_t size = mark_map.count(source);
    Address destination = place(first, size);
    BROMO_ASSERT(destination <= first);
    units_.push_back({source, destination, size});
    if (Address gap = destination == first ? mark_map.find_clear(source) : first;
        gap < first + size) {
      first_moved_ = std::min(first_moved_, gap);
    }

    Address next = destination - mark_map.count({stripe, first});
    for (Address block = stripe; block < next_stripe; block += kBlockSize) {
      block_destinations[block] = next >> kReferenceShift;
      next += std::popcount(mark_map[block]) * kObjectAlignment;
    }
  }
}

inline Object* Compaction::new_address(Object* object) const {
  Address address = address_of(object);
  if (address < first_moved_) return object;
  uint32_t words_before = std::popcount(mark_map[address] & (MarkMap::bit(address) - 1));
  return decompress(static_cast<CompressedRef>(block_destinations[address] + words_before));
}

BROMO_COUNTS_BITS void Compaction::update_references(const Unit& unit, SlotRecorder& slots) const {
  bool becomes_old = role_map[unit.destination] != Role::kYoung;
  Address place = unit.destination;
  for (Range rest = unit.source; !rest.is_empty(); rest.start = mark_map.find_set(rest)) {
    auto* object = pointer_at<Object>(rest.start);
    const Class& cls = *object->cls();
    for_each_slot(object, cls, [&](CompressedRef* slot) {
      if (*slot == CompressedRef::kNull) return;
      Object* target = new_address(decompress(*slot));
      *slot = compress(target);
      if (needs_dirty_card(role_map[target])) [[unlikely]]
        card_table.dirty(place + (address_of(slot) - rest.start));
    });
    if (becomes_old) slots.record(object, cls, place);
    size_t size = size_of(object, cls);
    place += size;
    rest.start += size;
  }
}

void Compaction::slide(const Unit& unit) const {
  Address place = unit.destination;
  for (Range rest = unit.source; !rest.is_empty(); rest.start = mark_map.find_set(rest)) {
    size_t size = mark_map.find_clear(rest) - rest.start;
    if (place != rest.start) move_down({rest.start, rest.start + size}, place);
    place += size;
    rest.start += size;
  }
}

void Compaction::move(const WorldStopped& pause, uint32_t worker_count) {
  for_each_root(pause, [&](Object** slot) { *slot = new_address(*slot); });
  std::vector<std::atomic<bool>> has_moved(units_.size());
  TaskCounter tasks(units_.size());
  run_in_parallel(worker_count, [&](uint32_t /*worker*/) {
    SlotRecorder slots(worker_count == 1 ? Sharing::kAlone : Sharing::kShared);
    size_t earliest = 0;  // All units before it have moved.
    for (size_t index = 0; tasks.claim(index);) {
      const Unit& unit = units_[index];
      if (unit.source.end > first_moved_) prefetch(unit.source);
      update_references(unit, slots);
      for (; earliest < index && units_[earliest].source.start < unit.destination + unit.size;
           earliest++) {
        for (uint32_t attempts = 0; !has_moved[earliest].load();) back_off(attempts);
      }
      slide(unit);
      has_moved[index].store(true, std::memory_order_release);
    }
    slots.flush();
  });
  block_destinations.discard();
  mark_map.discard();
}

}  // namespace bromo::gc
