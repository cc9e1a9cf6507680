// What the builder and the passes share while one method is compiled.
#pragma once

#include <string_view>

#include "compiler/pipeline.h"

namespace bromo {

struct Compilation {
  bool is_optimizing() const { return request.tier == Tier::kOptimized; }
  bool is_profiling() const { return !is_optimizing() && request.should_profile; }

  const CompileRequest& request;
  Facts& facts;
  ir::Graph& graph;
  std::string_view failure;  // Why the builder gave up, if it did.
};

// Whether compiled code has taken this trap there. No guess that failed is made again.
bool has_trapped(const Method& method, Bci bci, TrapReason reason);
// At how many places in the method it has.
uint32_t trap_count(const Method& method, TrapReason reason);

}  // namespace bromo
