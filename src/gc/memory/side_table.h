// Tables beside the heap, with an entry for each aligned piece of it. They cost memory only where
// they are written.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/os.h"
#include "gc/memory/range.h"

namespace bromo::gc {

// One `Entry` for every 2^kShift bytes.
template <typename Entry, int kShift>
class SideTable {
 public:
  [[nodiscard]] bool reserve(Range heap) {
    size_t size = align_up(((heap.size() >> kShift) + 1) * sizeof(Entry), kPageSize);
    Address start = os::map(size, os::Access::kReadWrite);
    memory_ = {start, start + size};
    base_ = start - (heap.start >> kShift) * sizeof(Entry);
    return start != 0;
  }
  bool is_reserved() const { return memory_.start != 0; }

  Entry& operator[](Address address) const { return pointer_at<Entry>(base_)[address >> kShift]; }
  // Where the entry of address zero would be.
  Address base() const { return base_; }
  // Where the entries of `range` are.
  Range memory_of(Range range) const {
    return {address_of(&(*this)[range.start]), address_of(&(*this)[range.end])};
  }

  void release() {
    os::unmap(memory_.start, memory_.size());
    memory_ = {};
  }
  // Zeroes everything, and gives the memory back.
  void discard() { os::discard(memory_.start, memory_.size()); }
  // Gives back what it can of the entries of `range`, which must be zero.
  void discard(Range range) {
    Range entries = memory_of(range);
    Range pages{align_up(entries.start, kPageSize), align_down(entries.end, kPageSize)};
    if (pages.start < pages.end) os::discard(pages.start, pages.size());
  }

 private:
  Range memory_;
  Address base_ = 0;
};

// Whether other threads may be writing the same words of a bitmap.
enum class Sharing : bool { kAlone, kShared };

// One bit for every 2^kShift bytes. Addresses are multiples of that.
template <int kShift>
class Bitmap : public SideTable<uint64_t, kShift + 6> {
 public:
  static constexpr size_t kBytesPerBit = size_t{1} << kShift;
  static constexpr size_t kBytesPerWord = 64 * kBytesPerBit;

  static unsigned position(Address address) { return (address >> kShift) % 64; }
  static uint64_t bit(Address address) { return uint64_t{1} << position(address); }
  // The bits of `range` that are in its first word.
  static uint64_t first_bits(Range range) {
    size_t count = std::min<size_t>(range.size() >> kShift, 64);
    return ~uint64_t{0} >> (64 - count) << position(range.start);
  }

  // Other threads may be changing the word.
  uint64_t load(Address address) const {
    return __atomic_load_n(&(*this)[address], __ATOMIC_RELAXED);
  }
  bool test(Address address) const { return (load(address) & bit(address)) != 0; }

  void add_bits(Address address, uint64_t bits, Sharing sharing) {
    if (sharing == Sharing::kAlone) {
      (*this)[address] |= bits;
    } else {
      __atomic_fetch_or(&(*this)[address], bits, __ATOMIC_RELEASE);
    }
  }

  void set(Range range, Sharing sharing) {
    for_each_word(range, [&](Address address, uint64_t bits) {
      add_bits(address, bits, bits == ~uint64_t{0} ? Sharing::kAlone : sharing);
    });
  }

  // Writes no word that is clear already, so that untouched pages stay untouched.
  void clear(Range range, Sharing sharing) {
    for_each_word(range, [&](Address address, uint64_t bits) {
      uint64_t& word = (*this)[address];
      if ((load(address) & bits) == 0) return;
      if (sharing == Sharing::kAlone || bits == ~uint64_t{0}) {
        word &= ~bits;
      } else {
        __atomic_fetch_and(&word, ~bits, __ATOMIC_RELAXED);
      }
    });
  }

  // The bytes of `range` whose bits are set.
  size_t count(Range range) const {
    size_t count = 0;
    for_each_word(range, [&](Address address, uint64_t bits) {
      count += std::popcount((*this)[address] & bits);
    });
    return count << kShift;
  }

  // The first address in `range` whose bit is set, or is clear. If there is none, its end.
  Address find_set(Range range) const { return find(range, 0); }
  Address find_clear(Range range) const { return find(range, ~uint64_t{0}); }

  template <typename Visitor>
  void for_each_set(Range range, Visitor visit) const {
    for_each_word(range, [&](Address address, uint64_t bits) {
      Address first = align_down(address, kBytesPerWord);
      for (bits &= (*this)[address]; bits != 0; bits &= bits - 1) {
        visit(first + std::countr_zero(bits) * kBytesPerBit);
      }
    });
  }

 private:
  template <typename Visitor>
  static void for_each_word(Range range, Visitor visit) {
    while (range.start < range.end) {
      visit(range.start, first_bits(range));
      range.start = align_down(range.start, kBytesPerWord) + kBytesPerWord;
    }
  }

  Address find(Range range, uint64_t inversion) const {
    while (range.start < range.end) {
      uint64_t bits = ((*this)[range.start] ^ inversion) >> position(range.start);
      if (bits != 0)
        return std::min(range.start + std::countr_zero(bits) * kBytesPerBit, range.end);
      range.start = align_down(range.start, kBytesPerWord) + kBytesPerWord;
    }
    return range.end;
  }
};

}  // namespace bromo::gc
