#include "x64/backend/short_jumps.h"

#include <algorithm>
#include <cstring>

namespace bromo {
namespace {

constexpr uint32_t kShortSize = 2;
// Each round brings a few more targets within reach.
constexpr int kRounds = 3;

int32_t displacement_before(std::span<const uint8_t> code, uint32_t end) {
  int32_t displacement = 0;
  std::memcpy(&displacement, &code[end - sizeof displacement], sizeof displacement);
  return displacement;
}

}  // namespace

// The assembler makes a backward jump short by itself, so only forward ones matter.
std::vector<bool> JumpDistances::find_short_jumps(std::span<const uint8_t> code) const {
  std::vector<bool> is_short(jumps_.size());
  std::vector<uint32_t> saved_before(jumps_.size() + 1);
  for (int round = 0; round < kRounds; round++) {
    for (size_t i = 0; i < jumps_.size(); i++) {
      auto [start, end] = jumps_[i];
      saved_before[i + 1] = saved_before[i] + (is_short[i] ? end - start - kShortSize : 0);
    }
    for (size_t i = 0; i < jumps_.size(); i++) {
      auto [start, end] = jumps_[i];
      int32_t distance = end - start > kShortSize ? displacement_before(code, end) : -1;
      if (is_short[i] || distance < 0) continue;
      auto beyond = std::ranges::upper_bound(jumps_, end + distance, {}, &Jump::end);
      uint32_t saved = saved_before[beyond - jumps_.begin()] - saved_before[i + 1];
      is_short[i] = distance - saved <= INT8_MAX;
    }
  }
  return is_short;
}

}  // namespace bromo
