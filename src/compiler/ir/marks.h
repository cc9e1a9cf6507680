// Values of Node::bits that say where a node came from, for the passes that must know.
#pragma once

#include <cstdint>

namespace bromo::ir {

// A kFence that is there only for the volatile store before it. The program did not ask for it.
inline constexpr int64_t kFenceOfStore = 1;
// A kPhi that merges a value of a loop with its twin in a copy of that loop.
inline constexpr int64_t kPhiOfCopies = 1;

}  // namespace bromo::ir
