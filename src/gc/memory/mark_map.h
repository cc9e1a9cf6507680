// The result of marking: one bit for every word of every live object. The live bytes of a range are
// then a count of bits, and the gaps between live objects are runs of zeros, so compaction and
// sweeping never look at a dead object. It is all clear between collections.
#pragma once

#include <cstdint>

#include "gc/memory/side_table.h"
#include "model/object.h"

namespace bromo::gc {

class MarkMap : public Bitmap<kReferenceShift> {
 public:
  // Neighbours merge into one run of bits, so the map also notes where the first object of each
  // stripe can begin. That lets workers start anywhere.
  static constexpr int kStripeShift = 14;
  static constexpr size_t kStripeSize = size_t{1} << kStripeShift;

  [[nodiscard]] bool reserve(Range heap) {
    return Bitmap::reserve(heap) && overhangs_.reserve(heap);
  }
  void discard() {
    Bitmap::discard();
    overhangs_.discard();
  }

  bool is_marked(const Object* object) const { return test(address_of(object)); }

  // True for the one caller that marks it.
  template <Sharing kSharing>
  bool try_mark(Range object) {
    uint64_t& word = (*this)[object.start];
    uint64_t seen = load(object.start);
    if constexpr (kSharing == Sharing::kAlone) {
      if ((seen & bit(object.start)) != 0) return false;
      word = seen | first_bits(object);
    } else {
      do {
        if ((seen & bit(object.start)) != 0) return false;
      } while (!__atomic_compare_exchange_n(&word, &seen, seen | first_bits(object), true,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    }
    Address next_word = align_down(object.start, kBytesPerWord) + kBytesPerWord;
    if (object.end > next_word) mark_rest({next_word, object.end}, kSharing);
    return true;
  }

  // Where the marked object ends that reaches into `stripe` from below. If none does, `stripe`.
  Address end_of_overhang(Address stripe) const {
    return std::max(stripe, address_of(decompress(overhangs_[stripe])));
  }

  template <typename Visitor>
  void for_each_gap(Range range, Visitor visit) const {
    while ((range.start = find_clear(range)) < range.end) {
      Range gap{range.start, find_set(range)};
      visit(gap);
      range.start = gap.end;
    }
  }

 private:
  void mark_rest(Range rest, Sharing sharing) {
    set(rest, sharing);
    for (Address stripe = align_up(rest.start, kStripeSize); stripe < rest.end;
         stripe += kStripeSize) {
      overhangs_[stripe] = compress(pointer_at<Object>(rest.end));
    }
  }

  SideTable<CompressedRef, kStripeShift> overhangs_;
};

inline constinit MarkMap mark_map;

}  // namespace bromo::gc
