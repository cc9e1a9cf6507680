// Constant folding, by Java's rules of arithmetic.
#pragma once

#include <optional>

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Of a float or a double. A double holds any float exactly.
double real_of(const Node* constant);

// The constant that a pure node of constant inputs gives, or null if it is left to run time.
Node* evaluate(Graph& graph, const Node& node);
// The same for a test of two constants.
std::optional<bool> evaluate(Test test);

}  // namespace bromo::ir
