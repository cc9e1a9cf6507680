// Liveness, with how far off each value's next use is.
//
// A distance counts instructions along the shortest path. What makes a register less worth keeping
// counts as a long way: a rarely taken edge, leaving a loop, and most of all a call.
// Paper: Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs" (2009).
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compiler/regalloc/lir.h"

namespace bromo::lir {

namespace distance {
inline constexpr uint32_t kRareEdge = 1 << 12;
inline constexpr uint32_t kLoopExit = 1 << 16;
inline constexpr uint32_t kCall = 1 << 20;
inline constexpr uint32_t kNever = 1 << 22;  // Live, but only deoptimisation will read it.
}  // namespace distance

struct NextUse {
  Value value;
  uint32_t distance;
};

struct BlockUses {
  // From the top of the block. Its own phis are included if they are live; constants never are.
  ArenaVector<NextUse> live_in;
  // The most values of each bank that are soon to be used, at any one point in the block.
  std::array<uint32_t, kBankCount> pressure{};
  bool has_call = false;
};

// Also sets Operand::next_use. A constant counts as dead after its last use in each block.
std::vector<BlockUses> find_next_uses(Function& function);

}  // namespace bromo::lir
