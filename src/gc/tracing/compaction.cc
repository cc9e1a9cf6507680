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
#include "gc/tracing/prefetch_queue.h"
#include "gc/tracing/roots.h"
#include "gc/tracing/workers.h"

// Each new address costs a population count, which every processor that runs the VM has.
#define BROMO_COUNTS_BITS [[gnu::target("popcnt"), gnu::flatten]]

namespace bromo::gc {
namespace {

constexpr size_t kBlockSize = MarkMap::kBytesPerWord;
constexpr size_t kLargeRun = 256 * kKB;
// A worker's share is long enough for the processor to stream it, and still fits in its cache.
constexpr size_t kLongestUnit = 128 * kKB;
constexpr size_t kPrefetchDistance = 4 * kKB;
constexpr size_t kSlotsInFlight = 32;
constexpr size_t kStripeSize = MarkMap::kStripeSize;

// For each block, the compressed address that its first marked word would move to if it went with
// the objects that start in this stripe.
constinit SideTable<uint32_t, std::countr_zero(kBlockSize)> block_destinations;

// `next` is where the stripe's first marked word would move to.
void note_destinations(Address stripe, Address next) {
  for (Address block = stripe; block < stripe + kStripeSize; block += kBlockSize) {
    block_destinations[block] = next >> kReferenceShift;
    next += std::popcount(mark_map[block]) * kObjectAlignment;
  }
}

// Going from header to header would miss the cache one object at a time. Returns how far it got.
Address prefetch_live_blocks(Range range) {
  for (; range.start < range.end; range.start += kBlockSize) {
    if (mark_map[range.start] == 0) continue;
    for (size_t offset = 0; offset < kBlockSize; offset += kCacheLineSize) {
      __builtin_prefetch(pointer_at<char>(range.start + offset));
    }
  }
  return range.start;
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

void wait_until_set(const std::atomic<bool>& flag) {
  for (uint32_t attempts = 0; !flag.load();) back_off(attempts);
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
    add_unit({source, destination, size});
    note_destinations(stripe, destination - mark_map.count({stripe, first}));
    // Objects that keep their place do so as far as the first gap between them.
    Address first_to_move = destination == first ? mark_map.find_clear(source) : first;
    if (first_to_move < first + size) first_moved_ = std::min(first_moved_, first_to_move);
  }
}

void Compaction::add_unit(const Unit& unit) {
  if (!units_.empty()) {
    Unit& last = units_.back();
    if (unit.source.end - last.source.start <= kLongestUnit &&
        last.destination + last.size == unit.destination &&
        role_map[last.destination] == role_map[unit.destination]) {
      last.source.end = unit.source.end;
      last.size += unit.size;
      return;
    }
  }
  units_.push_back(unit);
}

[[gnu::always_inline]] inline Object* Compaction::new_address(Object* object) const {
  Address address = address_of(object);
  if (address < first_moved_) return object;
  uint32_t words_before = std::popcount(mark_map[address] & (MarkMap::bit(address) - 1));
  return decompress(static_cast<CompressedRef>(block_destinations[address] + words_before));
}

[[gnu::always_inline]] inline void Compaction::update(MovingSlot slot) const {
  Object* target = new_address(decompress(*slot.now));
  *slot.now = compress(target);
  if (needs_dirty_card(role_map[target])) [[unlikely]]
    card_table.dirty(slot.destination);
}

// A slot that refers far away waits in a queue while its target's table entries are fetched.
BROMO_COUNTS_BITS void Compaction::update_references(const Unit& unit, SlotRecorder& slots) const {
  bool becomes_old = !is_young(unit.destination);
  slots.own({unit.destination, unit.destination + unit.size});
  PrefetchQueue<MovingSlot, kSlotsInFlight> waiting;
  Address place = unit.destination;
  Address prefetched = 0;
  for (Range rest = unit.source; !rest.is_empty(); rest.start = mark_map.find_set(rest)) {
    prefetched = prefetch_live_blocks({std::max(prefetched, align_down(rest.start, kBlockSize)),
                                       std::min(rest.start + kPrefetchDistance, rest.end)});
    auto* object = pointer_at<Object>(rest.start);
    const Class& cls = *object->cls();
    for_each_slot(object, cls, [&](CompressedRef* slot) __attribute__((always_inline)) {
      if (*slot == CompressedRef::kNull) return;
      MovingSlot moving{slot, place + (address_of(slot) - rest.start)};
      Address target = address_of(decompress(*slot));
      if (target < first_moved_ || unit.source.contains(target)) return update(moving);
      __builtin_prefetch(&mark_map[target]);
      __builtin_prefetch(&block_destinations[target]);
      if (waiting.is_full()) update(waiting.pop());
      waiting.push(moving);
    });
    if (becomes_old) slots.record(object, cls, place);
    size_t size = size_of(object, cls);
    place += size;
    rest.start += size;
  }
  while (!waiting.is_empty()) update(waiting.pop());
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
      update_references(unit, slots);
      Address end = unit.destination + unit.size;
      while (earliest < index && units_[earliest].source.start < end) {
        wait_until_set(has_moved[earliest++]);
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
