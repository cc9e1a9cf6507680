// The IR as text, for logs and tests.
//
//   b0:
//     v0 = int parameter 0
//     branch less v0, 0 -> b1, b2
#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "compiler/ir/graph.h"

namespace bromo::ir {

// Whether Node::bits is written after the opcode.
constexpr bool has_number(Opcode opcode) {
  using enum Opcode;
  return opcode == kParameter || opcode == kOsrLocal || opcode == kHeldLock || opcode == kRound ||
         opcode == kCompare || opcode == kFence;
}

std::string to_text(const Graph& graph);
std::string to_text(const Node& node);

// What the names in a text stand for.
struct TextNames {
  FunctionRef<Class*(std::string_view name)> find_class;
  FunctionRef<Field*(int32_t offset)> find_field;
};

// Reads what to_text wrote into an empty graph, and analyses its control flow. Calls and states
// lose their methods, and there is no way to write a switch, a helper or an object. Aborts on a
// mistake.
void parse_text(std::string_view text, Graph& graph, TextNames names);

}  // namespace bromo::ir
