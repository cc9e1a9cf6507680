#include "compiler/passes/loops/pins.h"

#include <utility>

namespace bromo::ir {
namespace {

using enum Opcode;

bool is_raw_load(const Node& node) {
  return node.is(kLoad) && node.access.kind == Access::Kind::kRaw;
}

// Whether a test of `input` can say something of the value that `user` makes of it. It may even be
// all that is left of a test of that value: `compare(a, b) != 0` becomes `a != b`.
bool inherits_pin(const Node& user, const Node& input) {
  if (user.is(kLoadClass) || user.is(kTest)) return true;
  if (user.type == Type::kReference || input.type == Type::kReference) return false;
  return user.has(kPure) || is_raw_load(user);
}

}  // namespace

void Pins::start_loop(const Graph& graph) {
  marks_.resize(graph.node_count());
  loop_++;
}

void Pins::pin_operands(const Node& node) {
  if (!decides_path(node.opcode)) return;
  for (const Node* operand : node.inputs) {
    if (!operand->is_constant()) marks_[operand->id].tested = loop_;
    pin_with_sources(operand);
  }
}

void Pins::pin_with_sources(const Node* operand) {
  std::vector<const Node*> pending{operand};
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node->is_constant() || std::exchange(marks_[node->id].pinned, loop_) == loop_) continue;
    if (node->is(kArrayLength)) marks_[node->input(0)->id].length_pinned = loop_;
    for (const Node* input : node->inputs) {
      if (inherits_pin(*node, *input)) pending.push_back(input);
    }
  }
}

// The chain may be of any length, and all of it may have left the loop in an earlier round.
bool Pins::is_made_of(const Node* value, uint32_t Marks::* mark) {
  search_++;
  std::vector<const Node*> pending{value};
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    Marks& marks = marks_[node->id];
    if (marks.*mark == loop_) return true;
    if (std::exchange(marks.searched, search_) == search_) continue;
    for (const Node* input : node->inputs) {
      if (inherits_pin(*node, *input)) pending.push_back(input);
    }
  }
  return false;
}

bool Pins::is_length_pinned(const Node* array) {
  return marks_[array->id].length_pinned == loop_ ||
         (array->is(kNewArray) && is_pinned(array->input(1)));
}

}  // namespace bromo::ir
