#include "threads/parker.h"

namespace bromo {

void Parker::park(os::Deadline deadline) {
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
