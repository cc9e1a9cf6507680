// Turns bytecode into SSA form in one pass, inlining as it goes.
#pragma once

#include "compiler/compilation.h"

namespace bromo::ir {

// Fills Compilation::graph, or sets Compilation::failure. The graph may have redundant phis and
// dead nodes, and its control flow is not analysed yet.
void parse_method(Compilation& compilation);

}  // namespace bromo::ir
