// Runs passes on IR that is written as text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "compiler/ir/graph.h"

namespace bromo::ir {

using Pass = bool (*)(Graph&);

// The passes that take facts, given none.
bool simplify_alone(Graph& graph);
bool lower_alone(Graph& graph);

// The graph after these passes and the removal of dead code, with its values numbered in order. It
// is verified at each step. The text may name the classes Base and Point, which extends Base, and
// their fields at offsets 8, 12 and 16.
std::string after(std::initializer_list<Pass> passes, std::string_view text);
// Indents a text as `after` does.
std::string ir(std::string_view text);
std::string fault_in(std::string_view text);

}  // namespace bromo::ir
