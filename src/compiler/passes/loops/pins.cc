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
    if (!operand->is_constant()) marks_[operand->id].pinned = loop_;
    if (operand->is(kArrayLength)) marks_[operand->input(0)->id].length_pinned = loop_;
    // A test of what was read from an object's class is a test of the object.
    while (is_raw_load(*operand)) operand = operand->base();
    if (operand->is(kLoadClass)) marks_[operand->input(0)->id].pinned = loop_;
  }
}

// The chain may be of any length, and all of it may have left the loop in an earlier round.
bool Pins::is_pinned(const Node* value) {
  search_++;
  std::vector<const Node*> pending{value};
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    Marks& marks = marks_[node->id];
    if (marks.pinned == loop_) return true;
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
