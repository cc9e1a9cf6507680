#include "gc/memory/bump_space.h"

#include <algorithm>

#include "gc/memory/heap_memory.h"

namespace bromo::gc {
namespace {

// A program that uses no more of a space would not earn back the start of a thread.
constexpr size_t kNeverPrefaulted = 1 * kMB;

}  // namespace

void BumpSpace::set_reserved(Range reserved) {
  reserved_ = reserved;
  top_ = end_ = untouched_ = reserved.start;
  prefaulted_.move_to(reserved.start + kNeverPrefaulted);
}

Chunk BumpSpace::allocate(size_t size, size_t preferred) {
  Address top = top_.load(std::memory_order_relaxed);
  Address new_top = 0;
  do {
    if (top + size > end_) return {};
    new_top = std::min(top + preferred, end_);
  } while (!top_.compare_exchange_weak(top, new_top));
  prefaulted_.stay_ahead_of(new_top, end_);
  return {{top, new_top}, untouched_};
}

void BumpSpace::give_back(Range rest) { top_.compare_exchange_strong(rest.end, rest.start); }

void BumpSpace::reset(size_t used) { lower_top(reserved_.start + used); }

void BumpSpace::lower_top(Address top) {
  Address old_top = top_.exchange(top);
  untouched_ = std::max(untouched_, old_top);
  if (top < old_top) poison({top, old_top});
}

void BumpSpace::expect(size_t size) {
  Address front = std::min(top_ + size, end_);
  if (front >= prefaulted_.address() + kWorthPrefaulting) prefaulted_.advance(top_, front);
}

void BumpSpace::release_beyond(size_t kept) {
  Address start = align_up(std::max(reserved_.start + kept, top_.load()), kHugePageSize);
  Address end = align_up(std::max(untouched_, prefaulted_.address()), kHugePageSize);
  if (start >= end) return;
  release_pages({start, end});
  untouched_ = std::min(untouched_, start);
  prefaulted_.move_to(start);
}

}  // namespace bromo::gc
