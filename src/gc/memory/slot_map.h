// One bit for each 4 bytes outside the young generation, set where an object holds a reference.
//
// A card is one word of this map, so scanning it needs no object boundary, header or class. No
// collector ever walks the heap from object to object, and so the heap needs no filler objects: to
// forget a dead object is to clear its bits. Invariant: the bits of free memory are clear.
#pragma once

#include <span>

#include "gc/memory/card_table.h"
#include "gc/memory/object_slots.h"
#include "gc/memory/side_table.h"

namespace bromo::gc {

using SlotMap = Bitmap<2>;
static_assert(SlotMap::kBytesPerBit == kSlotSize && SlotMap::kBytesPerWord == kCardSize);

inline constinit SlotMap slot_map;

// Only the cache lines that hold a slot.
inline void prefetch_slots_on(Card card) {
  constexpr size_t kSlotsPerLine = kCacheLineSize / kSlotSize;
  uint64_t bits = slot_map[start_of(card)];
  size_t first = std::countr_zero(bits) % 64;
  for (size_t slot = 0; slot < 64; slot += kSlotsPerLine) {
    bool has_slot = (bits >> slot) % (1 << kSlotsPerLine) != 0;
    // Fetching the first line again costs less than a branch that is mispredicted.
    size_t offset = (__builtin_unpredictable(has_slot) ? slot : first) * kSlotSize;
    __builtin_prefetch(pointer_at<char>(start_of(card) + offset));
  }
}

// Dirty cards lie far apart, so this fetches ahead: first the map, and then the slots.
template <typename Visitor>
void for_each_slot_on(std::span<const Card> cards, Visitor visit) {
  constexpr size_t kAhead = 12;
  for (size_t i = 0; i < cards.size() + kAhead; i++) {
    if (i + kAhead < cards.size()) __builtin_prefetch(&slot_map[start_of(cards[i + kAhead])]);
    if (i < cards.size()) prefetch_slots_on(cards[i]);
    if (i < kAhead) continue;
    Address start = start_of(cards[i - kAhead]);
    for (uint64_t bits = slot_map[start]; bits != 0; bits &= bits - 1) {
      visit(pointer_at<CompressedRef>(start) + std::countr_zero(bits));
    }
  }
}

// Enters objects in the map. It gathers the bits of neighbours, and writes each word once.
class SlotRecorder {
 public:
  explicit SlotRecorder(Sharing sharing) : sharing_(sharing) {}

  // Says that no other thread records an object in `range`, which spares atomic instructions.
  void own(Range range) {
    owned_ = {align_up(range.start, kCardSize), align_down(range.end, kCardSize)};
  }

  // For an object that is at `place`, or is about to move there.
  [[gnu::always_inline]] void record(Object* object, const Class& cls, Address place) {
    if (cls.kind == ObjectKind::kPrimitiveArray) return;
    add(place, cls.reference_bits);
    for (uint32_t offset : far_fields(cls)) add(place + offset, 1);
    if (cls.kind == ObjectKind::kPlain) return;
    if (is_reference(cls)) {
      add(place + reference_layout.referent, 1);
      add(place + reference_layout.discovered, 1);
    } else if (std::span<CompressedRef> run = slot_run(object, cls); !run.empty()) {
      Address start = place + (address_of(run.data()) - address_of(object));
      slot_map.set({start, start + run.size_bytes()}, sharing_);
    }
  }

  // The map is complete only after this.
  void flush() {
    if (bits_ == 0) return;
    Address start = start_of(card_);
    slot_map.add_bits(start, bits_, owned_.contains(start) ? Sharing::kAlone : sharing_);
    bits_ = 0;
  }

 private:
  // Bit i stands for the slot at `start + 4 * i`.
  [[gnu::always_inline]] void add(Address start, uint64_t bits) {
    unsigned position = SlotMap::position(start);
    add(card_of(start), bits << position);
    uint64_t overflow = bits >> 1 >> (63 - position);
    if (overflow != 0) add(card_of(start + kCardSize), overflow);
  }
  [[gnu::always_inline]] void add(Card card, uint64_t bits) {
    if (card != card_) flush();
    card_ = card;
    bits_ |= bits;
  }

  Sharing sharing_;
  Range owned_;
  Card card_{};
  uint64_t bits_ = 0;
};

}  // namespace bromo::gc
