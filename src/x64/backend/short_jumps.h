// Finds the jumps that can do with a displacement of one byte. The code is written once with long
// ones, which says how far each goes, and then again.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bromo {

class JumpDistances {
 public:
  void note_jump(uint32_t start, uint32_t end) { jumps_.push_back({start, end}); }

  // By the order in which the jumps were noted. Nothing else in the code may grow.
  std::vector<bool> find_short_jumps(std::span<const uint8_t> code) const;

 private:
  struct Jump {
    uint32_t start, end;
  };

  std::vector<Jump> jumps_;
};

}  // namespace bromo
