// The limits of the heap and its generations, as they follow from the flags and the machine.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/options.h"

namespace bromo::gc {

// With no collector named, what the old generation may hold before it is first collected.
inline constexpr size_t kFrugalOld = 40 * kMB;
// 32-bit references reach 32 GB, of which classes, code and the spaces' margins take the rest.
inline constexpr size_t kLargestHeap = 28 * kGB;
inline constexpr size_t kSpaceAlignment = 64 * kKB;

struct HeapSizes {
  static HeapSizes from(const Options& options, uint64_t machine_memory);

  size_t max = 0, initial = 0;
  size_t young_min = 0, young_initial = 0, young_max = 0;
  size_t old_initial = 0, old_max = 0;
  // With no collector named, the heap starts small and memory counts as well as time. Otherwise
  // the defaults are HotSpot's.
  bool is_frugal = false;
  // With no generation sized either, the old one may take what the young one does not use.
  bool is_flexible = false;
};

struct YoungLayout {
  static YoungLayout of(size_t young_size, uint64_t survivor_ratio);
  // With survivor spaces that take from eden to come nearer to `wanted`.
  YoungLayout with_survivors_of(size_t wanted) const;

  size_t eden, survivor;
};

}  // namespace bromo::gc
