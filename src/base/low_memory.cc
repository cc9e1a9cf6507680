#include "base/low_memory.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>

#include "base/low_segments.h"
#include "base/os.h"
#include "base/prefault.h"

namespace bromo {
namespace {

// Leaves room for an executable that is not position-independent, and for its break.
constexpr Address kLowMemoryStart = 64 * kMB;

// First fit over address-ordered free runs. Segments are mapped as they are needed.
class PagePool {
 public:
  Address allocate(size_t size) {
    std::scoped_lock lock(mutex_);
    auto run = std::ranges::find_if(free_, [&](auto& entry) { return entry.second >= size; });
    if (run == free_.end()) run = map_segment(align_up(size, kLowSegmentSize));
    if (run == free_.end()) return 0;
    auto [start, length] = *run;
    free_.erase(run);
    if (length > size) free_.emplace(start + size, length - size);
    prefault_after(start, size, start + length);
    return start;
  }

  void free(Address start, size_t size) {
    os::discard(start, size);
    std::scoped_lock lock(mutex_);
    add_run(start, size);
  }

 private:
  using Runs = std::map<Address, size_t>;

  // Only classes take small blocks. A program with few would not earn back the start of a thread.
  void prefault_after(Address start, size_t size, Address end) {
    constexpr size_t kSmallBlock = 128 * kKB;
    constexpr size_t kNeverPrefaulted = 1536 * kKB;
    if (size > kSmallBlock) return;
    small_bytes_ += size;
    if (small_bytes_ > kNeverPrefaulted) prefaulted_.stay_ahead_of(start + size, end);
  }

  Runs::iterator map_segment(size_t size) {
    Address start =
        os::map_between(next_, kLowMemoryEnd, kLowSegmentSize, size, os::Access::kReadWrite);
    if (start == 0) return free_.end();
    next_ = start + size;
    for (Address each = start; each < next_; each += kLowSegmentSize) {
      is_low_segment_mapped[each / kLowSegmentSize] = true;
    }
    return add_run(start, size);
  }

  Runs::iterator add_run(Address start, size_t size) {
    auto run = free_.emplace(start, size).first;
    merge_with_next(run);
    if (run != free_.begin()) {
      auto previous = std::prev(run);
      if (merge_with_next(previous)) return previous;
    }
    return run;
  }

  bool merge_with_next(Runs::iterator run) {
    auto next = std::next(run);
    if (next == free_.end() || run->first + run->second != next->first) return false;
    run->second += next->second;
    free_.erase(next);
    return true;
  }

  std::mutex mutex_;
  Runs free_;
  Address next_ = kLowMemoryStart;
  size_t small_bytes_ = 0;
  PrefaultFront prefaulted_;
};

PagePool pool;

}  // namespace

Address allocate_low_pages(size_t size) { return pool.allocate(align_up(size, kPageSize)); }

void free_low_pages(Address start, size_t size) { pool.free(start, align_up(size, kPageSize)); }

}  // namespace bromo
