// A set of a frame's slots. Those of nearly every method fit one word, and need no allocation.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace bromo {

class SlotSet {
 public:
  SlotSet() = default;
  explicit SlotSet(uint32_t size) : rest_(size <= kWordBits ? 0 : (size - 1) / kWordBits) {}

  bool contains(uint32_t slot) const { return (word(slot / kWordBits) & mask(slot)) != 0; }
  void add(uint32_t slot) { word(slot / kWordBits) |= mask(slot); }
  void remove(uint32_t slot) { word(slot / kWordBits) &= ~mask(slot); }
  void assign(uint32_t slot, bool is_member) { is_member ? add(slot) : remove(slot); }

  // These take a set of the same size, and say whether this one changed.
  bool add_all(const SlotSet& other) {
    return combine(other, [](uint64_t mine, uint64_t theirs) { return mine | theirs; });
  }
  bool keep_only(const SlotSet& other) {
    return combine(other, [](uint64_t mine, uint64_t theirs) { return mine & theirs; });
  }

  // In ascending order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (uint32_t i = 0; i <= rest_.size(); i++) {
      for (uint64_t bits = word(i); bits != 0; bits &= bits - 1) {
        visit(i * kWordBits + static_cast<uint32_t>(std::countr_zero(bits)));
      }
    }
  }

  bool operator==(const SlotSet&) const = default;

 private:
  static constexpr uint32_t kWordBits = 64;

  static uint64_t mask(uint32_t slot) { return uint64_t{1} << slot % kWordBits; }
  uint64_t word(size_t index) const { return index == 0 ? first_ : rest_[index - 1]; }
  uint64_t& word(size_t index) { return index == 0 ? first_ : rest_[index - 1]; }

  template <typename Operation>
  bool combine(const SlotSet& other, Operation operation) {
    bool changed = false;
    for (size_t i = 0; i <= rest_.size(); i++) {
      uint64_t combined = operation(word(i), other.word(i));
      changed |= combined != word(i);
      word(i) = combined;
    }
    return changed;
  }

  uint64_t first_ = 0;
  std::vector<uint64_t> rest_;
};

}  // namespace bromo
