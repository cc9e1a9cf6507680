// The passes. Each is in a file of its own name, which says what it does and why that is sound.
// Each takes a graph whose control flow is analysed, and leaves it so.
#pragma once

#include "compiler/ir/graph.h"

namespace bromo {
class Facts;
}

namespace bromo::ir {

// These say whether they changed anything.
bool remove_redundant_phis(Graph& graph);
bool remove_dead_code(Graph& graph);

// Gives frame states the form that the back end expects.
void finish_states(Graph& graph);

}  // namespace bromo::ir
