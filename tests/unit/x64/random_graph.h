// Seeded graphs of arithmetic, memory accesses, calls, branches, switches and loops, over more
// variables than there are registers.
#pragma once

#include <array>
#include <cstdint>

#include "compiler/ir/graph.h"

namespace bromo::test {

// The graph's first parameter is the address of one of these. It leaves its results there.
using Memory = std::array<uint64_t, 64>;

// The other parameters are longs. So many that some are passed on the stack.
inline constexpr int kParameterCount = 6;
inline constexpr int kCallArgumentCount = 7;  // Longs and doubles.

void build_random_graph(ir::Graph& graph, uint32_t seed, Method& callee);

}  // namespace bromo::test
