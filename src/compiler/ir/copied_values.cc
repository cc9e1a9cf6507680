#include "compiler/ir/copied_values.h"

#include "compiler/ir/renamer.h"

namespace bromo::ir {

void CopiedValues::copy_into(Block* from, Block* merge) {
  was_copied_[merge->id] = true;
  uint32_t edge = merge->predecessors.index_of(from);
  for (const Node* phi : merge->phis) definitions_[key_of(from, phi)] = phi->input(edge);
  auto new_name = [&](Node* value) {
    return value->block == merge ? definitions_[key_of(from, value)] : value;
  };
  Renamer renamer(graph_, new_name);
  for (const Node* node : merge->nodes.span().first(merge->nodes.size() - 1)) {
    Node* copy = graph_.insert_before_end(from, graph_.clone(*node));
    renamer.rename_uses(*copy);
    definitions_[key_of(from, node)] = copy;
  }
}

Node* CopiedValues::value_in(Block* block, Node* value) {
  const Block* home = value->block;
  if (home == nullptr || !is_original(home) || !was_copied_[home->id]) return value;
  for (; block != home; block = block->predecessors.front()) {
    // No definition lies between a block that comes after them all and those that it dominates.
    while (block->dominator != nullptr && is_original(block->dominator) &&
           block->dominator->id > home->id) {
      block = block->dominator;
    }
    auto known = definitions_.find(key_of(block, value));
    if (known != definitions_.end()) return known->second;
    if (block->predecessors.size() > 1 && !block->is_loop_header()) {
      Node* merged = merge_definitions(block, value);
      definitions_[key_of(block, value)] = merged;
      return merged;
    }
  }
  return value;
}

Node* CopiedValues::merge_definitions(Block* merge, Node* value) {
  ArenaVector<Node*> inputs;
  for (Block* from : merge->predecessors) inputs.push_back(graph_.arena(), value_in(from, value));
  if (std::ranges::count(inputs, inputs.front()) == inputs.size()) return inputs.front();
  Node* phi = graph_.new_phi(merge, value->type);
  phi->inputs = inputs;
  phi->range = value->range;
  phi->info = value->info;
  return phi;
}

void CopiedValues::update_uses_in(Block* block) {
  if (definitions_.empty()) return;
  auto new_name = [&](Node* value) { return value_in(block, value); };
  Renamer renamer(graph_, new_name);
  for (Node* node : block->nodes) renamer.rename_uses(*node);
}

void CopiedValues::update_phi_inputs_from(Block* block) {
  for (const Block* next : block->successors) {
    uint32_t edge = next->predecessors.index_of(block);
    for (Node* phi : next->phis) phi->inputs[edge] = value_in(block, phi->input(edge));
  }
}

}  // namespace bromo::ir
