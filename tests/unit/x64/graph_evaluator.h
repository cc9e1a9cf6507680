// Runs a random graph node by node, as a reference for the code that is made from it.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/ir/graph.h"

namespace bromo::test {

// `slots` are the arguments, by JVM slot. A call folds its arguments with `x * 3 + argument`.
uint64_t evaluate(const ir::Graph& graph, std::span<const uint64_t> slots);

}  // namespace bromo::test
