// One byte for each 256 bytes of the heap, which the write barrier sets.
//
// Invariant: a slot outside the young generation that refers into it lies on a dirty card.
#pragma once

#include <cstdint>
#include <vector>

#include "gc/barrier.h"
#include "gc/memory/side_table.h"

namespace bromo::gc {

enum class Card : uint32_t {};

inline constexpr size_t kCardSize = size_t{1} << kCardShift;

inline Card card_of(Address address) { return static_cast<Card>(address >> kCardShift); }
inline Address start_of(Card card) { return Address{to_number(card)} << kCardShift; }

class CardTable : public SideTable<uint8_t, kCardShift> {
 public:
  bool is_dirty(Address address) const { return (*this)[address] == kDirtyCard; }
  void dirty(Address address) { (*this)[address] = kDirtyCard; }

  // These three take in the whole of any card that `range` touches.
  void dirty(Range range) { fill(range, kDirtyCard); }
  void clean(Range range) { fill(range, 0); }
  // Appends the dirty cards in ascending order, and leaves them dirty.
  void list_dirty(Range range, std::vector<Card>& cards) const;

  // The same, but it cleans them.
  void take_dirty(Range range, std::vector<Card>& cards);

 private:
  void fill(Range range, uint8_t value);
};

inline constinit CardTable card_table;

}  // namespace bromo::gc
