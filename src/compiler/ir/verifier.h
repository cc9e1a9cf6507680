// Checks that a graph is well formed:
//  - Edges are recorded at both ends, none is critical, and each loop is entered by its preheader.
//  - Each block ends with its only ending node, or a call, and has the successors that this needs.
//  - Each value that a node or its state uses is defined on every path to it.
//  - Phis have one input per predecessor, and operands have the types that their operation takes.
//  - Nodes that may reach a safepoint have a state, which describes each virtual object in it.
#pragma once

#include <string>

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Describes the first fault. Empty if there is none.
std::string find_fault(const Graph& graph);

}  // namespace bromo::ir
