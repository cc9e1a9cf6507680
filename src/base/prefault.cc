#include "base/prefault.h"

#include <sys/mman.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "base/host.h"
#include "base/os.h"

namespace bromo {
namespace {

constexpr size_t kStackSize = 256 * kKB;

class Prefaulter {
 public:
  Prefaulter()
      : is_running_(available_processors() > 1 && os::start_thread(kStackSize, serve, this)) {}

  void add(Address start, Address end) {
    if (!is_running_) return;
    {
      std::scoped_lock lock(mutex_);
      ranges_.emplace_back(start, end);
    }
    has_range_.notify_one();
  }

 private:
  using Range = std::pair<Address, Address>;

  static void* serve(void* prefaulter) {
    os::name_current_thread("Prefaulter");
    while (true) {
      auto [start, end] = static_cast<Prefaulter*>(prefaulter)->take();
      touch_pages(start, end);
    }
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

// It only ever replaces a zero with a zero.
void touch_pages(Address start, Address end) {
  for (Address page = align_up(start, kPageSize); page < end; page += kPageSize) {
    uint8_t seen = 0;
    __atomic_compare_exchange_n(pointer_at<uint8_t>(page), &seen, 0, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
  }
}

void prefault_in_background(Address start, Address end) {
  static Prefaulter prefaulter;
  prefaulter.add(start, end);
}

// One at a time, since the kernel gives up on a range at the first part that is not in use.
void collapse_pages(Address start, Address end) {
  constexpr int kCollapse = 25;  // MADV_COLLAPSE, of Linux 6.1.
  for (Address page = start; page < end; page += kHugePageSize) {
    madvise(pointer_at<void>(page), kHugePageSize, kCollapse);
  }
}

void PrefaultFront::advance(Address top, Address front) {
  Address old = address();
  if (old < front && front_.compare_exchange_strong(old, front)) {
    prefault_in_background(std::max(old, top), front);
  }
}

}  // namespace bromo
