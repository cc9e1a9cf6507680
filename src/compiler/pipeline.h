// From a method to a finished graph: optimised and lowered.
// Register allocation and emission take it from there.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/arena.h"
#include "code/tier.h"
#include "compiler/facts.h"
#include "compiler/ir/graph.h"

namespace bromo {

struct CompileRequest {
  Method* method;
  Tier tier;
  // For on-stack replacement: where the interpreter is, with an empty operand stack.
  std::optional<Bci> osr_bci;
  // Whether quick code is to profile, and count towards the optimised tier.
  bool should_profile = true;
};

struct BuiltGraph {
  ir::Graph* graph = nullptr;  // Null if the method cannot be compiled in this tier,
  std::string_view failure;    // for this reason.
  bool is_final = false;       // It does not count down: no later tier would do better.
};

BuiltGraph build_graph(const CompileRequest& request, Facts& facts, Arena& arena);

}  // namespace bromo
