// A permit often comes within microseconds, and a sleep in the kernel costs both threads more than
// that. So a thread first watches for it, unless that has lately been in vain.
#include "threads/parker.h"

#include <algorithm>

#include "base/function_ref.h"
#include "base/host.h"

namespace bromo {
namespace {

// A thread that looked more often would keep taking a busy lock's cache line from its owner.
constexpr int64_t kNanosBetweenLooks = 2000;
constexpr int kLooks = 5;
constexpr uint32_t kMostParksSkipped = 63;

void spin_for(int64_t nanos) {
  for (int64_t end = os::monotonic_nanos() + nanos; os::monotonic_nanos() < end;) os::spin_pause();
}

class Watch {
 public:
  void wait_for(FunctionRef<bool()> has_come) {
    static const bool kCanOthersRun = available_processors() > 1;
    if (!kCanOthersRun || has_come()) return;
    if (parks_to_skip_ > 0) {
      parks_to_skip_--;
      return;
    }
    for (int look = 0; look < kLooks; look++) {
      spin_for(kNanosBetweenLooks);
      if (!has_come()) continue;
      penalty_ /= 2;
      return;
    }
    parks_to_skip_ = penalty_ = std::min(2 * penalty_ + 1, kMostParksSkipped);
  }

 private:
  uint32_t penalty_ = 0, parks_to_skip_ = 0;
};

constinit thread_local Watch watch;

}  // namespace

void Parker::park(os::Deadline deadline) {
  bool has_time = !deadline || *deadline - os::monotonic_nanos() > kLooks * kNanosBetweenLooks;
  if (has_time) watch.wait_for([&] { return state_.load() == kPermitted; });
  uint32_t expected = kEmpty;
  if (state_.compare_exchange_strong(expected, kParked)) {
    while (state_.load() == kParked && os::futex_wait(state_, kParked, deadline)) {
    }
  }
  state_.exchange(kEmpty);
}

void Parker::unpark() {
  if (state_.exchange(kPermitted) == kParked) os::futex_wake(state_, 1);
}

}  // namespace bromo
