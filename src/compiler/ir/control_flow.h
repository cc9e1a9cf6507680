// What follows from a graph's edges: the order of its blocks, dominators, loops and frequencies.
#pragma once

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Drops unreachable blocks, joins those that only follow one another, and works all of that out
// afresh. A pass that changes edges ends with this.
void analyze_control_flow(Graph& graph);

// Needs only Block::dominator and Block::dominator_depth.
Block* common_dominator(Block* a, Block* b);

}  // namespace bromo::ir
