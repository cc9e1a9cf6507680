#pragma once

#include <atomic>
#include <cstdint>

#include "base/os.h"

namespace bromo {

// One permit, which one thread waits for and any may give.
class Parker {
 public:
  bool try_take() { return state_.exchange(kEmpty) == kPermitted; }
  // Takes the permit, waiting for it until the deadline at most. The caller must be safe.
  void park(os::Deadline deadline = {});
  void unpark();

 private:
  static constexpr uint32_t kEmpty = 0, kPermitted = 1, kParked = 2;

  std::atomic<uint32_t> state_ = kEmpty;
};

}  // namespace bromo
