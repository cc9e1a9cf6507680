// Page faults, taken on another processor. They are a tenth of a short program's time, and most
// of them are at the top of a space that fills from the bottom.
#pragma once

#include <algorithm>
#include <atomic>

#include "base/bits.h"

namespace bromo {

inline constexpr size_t kHugePageSize = 2 * kMB;

// Makes the kernel supply the pages now. It changes nothing in them, whoever else uses them.
void touch_pages(Address start, Address end);
// Has another processor do that, if there is one. The range must never be unmapped.
void prefault_in_background(Address start, Address end);
// Replaces the small pages of a range by huge ones. Each can take milliseconds.
void collapse_pages(Address start, Address end);

// How far the pages of one space have been prefaulted. Thread-safe.
class PrefaultFront {
 public:
  Address address() const { return front_.load(std::memory_order_relaxed); }
  // Says that the pages below `front` need no prefaulting.
  void move_to(Address front) { front_.store(front, std::memory_order_relaxed); }

  // The space is in use up to `top`, and ends at `end`.
  void stay_ahead_of(Address top, Address end) {
    if (top + kLeastLead > address()) advance(top, std::min(top + 2 * kLeastLead, end));
  }
  void advance(Address top, Address front);

 private:
  // Enough to cover the time that the other thread takes to wake.
  static constexpr size_t kLeastLead = 128 * kKB;

  std::atomic<Address> front_ = 0;
};

}  // namespace bromo
