#include "runtime/compiled/deoptimization_stress.h"

#include <algorithm>
#include <atomic>

#include "base/options.h"
#include "runtime/compiled/deoptimization.h"

namespace bromo {
namespace {

constexpr int kFramesConsidered = 4;

// The output function of SplitMix64, over a count that starts at the seed.
uint64_t next_random() {
  static std::atomic<uint64_t> count = options().stress_seed;
  uint64_t bits = ++count * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace

int32_t* deoptimization_stress_counter() {
  static int32_t* const kCounter = options().stress_deoptimization == 0
                                       ? nullptr
                                       : pointer_at<int32_t>(allocate_low_pages(kPageSize));
  return kCounter;
}

void on_stress_trap(Thread& thread) {
  uint64_t mean = std::min<uint64_t>(options().stress_deoptimization, INT32_MAX / 2);
  *deoptimization_stress_counter() = static_cast<int32_t>(next_random() % (2 * mean));
  Frame frame = Frame::top(thread).caller();
  for (int i = 0; i < kFramesConsidered && frame.is_valid(); i++, frame = frame.caller()) {
    if (frame.kind() == CodeKind::kCompiled && next_random() % 2 == 0) {
      mark_for_deoptimization(frame);
    }
  }
}

}  // namespace bromo
