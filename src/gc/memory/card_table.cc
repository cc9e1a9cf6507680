#include "gc/memory/card_table.h"

#include <array>
#include <span>

namespace bromo::gc {
namespace {

// Most cards are clean, so they are looked at a cache line at a time.
using Line = std::array<uint64_t, 8>;
constexpr size_t kBytesPerLine = sizeof(Line) * kCardSize;

// One bit for each card of the line. The product gathers the low bit of every byte in the top one.
uint64_t dirty_bits(const Line& line) {
  static_assert(kDirtyCard == 1);
  uint64_t any = 0;
  for (uint64_t word : line) any |= word;
  if (any == 0) return 0;
  uint64_t bits = 0;
  for (size_t i = 0; i < line.size(); i++) bits |= (line[i] * 0x0102040810204080) >> 56 << (8 * i);
  return bits;
}

}  // namespace

void CardTable::fill(Range range, uint8_t value) {
  if (range.is_empty()) return;
  uint8_t* first = &(*this)[range.start];
  std::memset(first, value, &(*this)[range.end - 1] - first + 1);
}

void CardTable::list_dirty(Range range, std::vector<Card>& cards) const {
  range.start = align_down(range.start, kCardSize);
  for (Address at = align_down(range.start, kBytesPerLine); at < range.end; at += kBytesPerLine) {
    const auto& line = reinterpret_cast<const Line&>((*this)[at]);
    for (uint64_t bits = dirty_bits(line); bits != 0; bits &= bits - 1) {
      Address card = at + std::countr_zero(bits) * kCardSize;
      if (range.contains(card)) cards.push_back(card_of(card));
    }
  }
}

void CardTable::take_dirty(Range range, std::vector<Card>& cards) {
  size_t first = cards.size();
  list_dirty(range, cards);
  for (Card card : std::span(cards).subspan(first)) (*this)[start_of(card)] = 0;
}

}  // namespace bromo::gc
