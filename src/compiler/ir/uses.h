// Sweeps over all uses of values, which stand in for the use lists that nodes do not have.
#pragma once

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Like for_each_value, but skips the states that have `mark` already, and gives it to the rest.
template <typename Visit>
void for_each_unmarked_value(FrameState* state, uint32_t mark, Visit visit) {
  for (; state != nullptr && state->visit_mark != mark; state = state->caller) {
    state->visit_mark = mark;
    for (Node*& value : state->values) {
      if (value != nullptr) visit(value);
    }
    for (VirtualObject& object : state->objects) {
      for (VirtualObject::Field& field : object.fields) visit(field.value);
    }
  }
}

template <typename Visit>
void for_each_node(const Graph& graph, Visit visit) {
  for (Block* block : graph.blocks) {
    for (Node* phi : block->phis) visit(phi);
    for (Node* node : block->nodes) visit(node);
  }
}

// Drops each node that has a Node::replacement, and makes its users use that.
void apply_replacements(Graph& graph);

}  // namespace bromo::ir
