// Orders blocks so that frequent edges fall through and rare blocks come last.
//
// Edges join blocks into chains, the most valuable first. A jump that falls through vanishes
// altogether, so it counts double. Every loop needs one taken jump, and its exit test can supply
// that for free, so the edges from there count for less, which moves the test to the loop's bottom.
// Paper: Pettis and Hansen, "Profile Guided Code Positioning" (1990).
#pragma once

#include <vector>

#include "compiler/regalloc/lir.h"

namespace bromo {

struct BlockLayout {
  std::vector<lir::BlockIndex> order;  // The entry is first. Empty blocks are left out.
  // By block: where a jump to it really goes. That is itself, unless it is empty.
  std::vector<lir::BlockIndex> destinations;
};

// `is_empty` marks the blocks that would only jump to their one successor.
BlockLayout lay_out_blocks(const lir::Function& function, const std::vector<bool>& is_empty);

}  // namespace bromo
