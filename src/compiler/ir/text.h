// The IR as text, for logs and tests.
//
//   b0:
//     v0 = int parameter 0
//     branch less v0, 0 -> b1, b2
#pragma once

#include <string>
#include <string_view>

#include "compiler/ir/graph.h"

namespace bromo::ir {

std::string to_text(const Graph& graph);
std::string to_text(const Node& node);

}  // namespace bromo::ir
