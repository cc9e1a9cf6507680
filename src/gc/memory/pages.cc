#include "gc/memory/pages.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/host.h"
#include "base/launch/flags.h"
#include "base/os.h"
#include "gc/memory/card_table.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {
namespace {

constexpr size_t kSmallPagedPart = 64 * kMB;
// Below this much old space, a huge page of a side table would be mostly empty.
constexpr size_t kSmallOldSpace = 128 * kMB;
constexpr int kCollapse = 25;  // MADV_COLLAPSE, of Linux 6.1.
constexpr size_t kHelperStackSize = 256 * kKB;

// The starts of the spaces, which are not in huge pages yet.
constinit std::vector<Range> small_paged;

void advise(Range range, int advice) {
  range = {align_up(range.start, kPageSize), align_down(range.end, kPageSize)};
  if (range.start < range.end) madvise(pointer_at<void>(range.start), range.size(), advice);
}

// It only ever replaces a zero with a zero, so it is safe whoever else uses the memory.
void touch(Range range) {
  for (Address page = align_up(range.start, kPageSize); page < range.end; page += kPageSize) {
    uint8_t seen = 0;
    __atomic_compare_exchange_n(pointer_at<uint8_t>(page), &seen, 0, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  }
}

// One page at a time, since the kernel gives up on a range at the first part that is not in use.
void* collapse_small_pages(void* /*unused*/) {
  for (Range range : small_paged) {
    advise(range, MADV_HUGEPAGE);
    for (Address page = range.start; page < range.end; page += kHugePageSize) {
      advise({page, page + kHugePageSize}, kCollapse);
    }
  }
  return nullptr;
}

class Prefaulter {
 public:
  Prefaulter()
      : is_running_(available_processors() > 1 && os::start_thread(kHelperStackSize, serve, this)) {
  }

  void add(Range range) {
    if (!is_running_) return;
    std::scoped_lock lock(mutex_);
    ranges_.push_back(range);
    has_range_.notify_one();
  }

 private:
  static void* serve(void* prefaulter) {
    pthread_setname_np(pthread_self(), "GC Prefault");
    while (true) touch(static_cast<Prefaulter*>(prefaulter)->take());
  }

  Range take() {
    std::unique_lock lock(mutex_);
    has_range_.wait(lock, [&] { return !ranges_.empty(); });
    Range range = ranges_.front();
    ranges_.pop_front();
    return range;
  }

  std::mutex mutex_;
  std::condition_variable has_range_;
  std::deque<Range> ranges_;
  const bool is_running_;
};

}  // namespace

void choose_page_sizes(Range space, bool will_be_old) {
  if (!options().use_transparent_huge_pages) return;
  bool is_asked_for = is_flag_given("UseTransparentHugePages", options());
  Address boundary =
      is_asked_for ? space.start : std::min(space.start + kSmallPagedPart, space.end);
  small_paged.push_back({space.start, boundary});
  advise({boundary, space.end}, MADV_HUGEPAGE);
  if (!will_be_old || space.size() <= kSmallOldSpace) return;
  space.start += kSmallOldSpace;
  advise(slot_map.memory_of(space), MADV_HUGEPAGE);
  advise(mark_map.memory_of(space), MADV_HUGEPAGE);
  advise(card_table.memory_of(space), MADV_HUGEPAGE);
}

void use_huge_pages_throughout() {
  if (!small_paged.empty()) os::start_thread(kHelperStackSize, collapse_small_pages, nullptr);
}

void pretouch(Range range) {
  if (options().always_pre_touch) touch(range);
}

void prefault_in_background(Range range) {
  static Prefaulter prefaulter;
  prefaulter.add(range);
}

void expect_marking(Range range) {
  Range marks = mark_map.memory_of(range);
  if (marks.size() >= kHugePageSize) prefault_in_background(marks);
}

void release_pages(Range range) {
  os::discard(range.start, range.size());
  slot_map.discard(range);
  card_table.discard(range);
}

}  // namespace bromo::gc
