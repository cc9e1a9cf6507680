// Where a block takes both the quotient and the remainder of two values, it divides only once.
//
//   v2 = rem v0, v1                v3 = div v0, v1
//   v3 = div v0, v1       =>       v2 = sub v0, (mul v3, v1)
//
// It adds a division for the remainder, which value numbering then merges with the other.
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;

bool has_quotient(const Block& block, const Node& remainder) {
  return std::ranges::any_of(block.nodes, [&](const Node* node) {
    return node->is(kDiv) && std::ranges::equal(node->inputs, remainder.inputs);
  });
}

}  // namespace

bool share_divisions(Graph& graph) {
  bool has_changed = false;
  for (Block* block : graph.blocks) {
    for (uint32_t i = 0; i < block->nodes.size(); i++) {
      Node* node = block->nodes[i];
      if (!node->is(kRem) || node->input(1)->is_constant() || !has_quotient(*block, *node))
        continue;
      Node* quotient = graph.new_node(kDiv, node->type, node->inputs.span());
      Node* product = graph.new_node(kMul, node->type, {quotient, node->input(1)});
      for (Node* added : {quotient, product}) {
        added->block = block;
        block->nodes.insert(graph.arena(), i++, added);
      }
      node->opcode = kSub;
      node->inputs[1] = product;
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace bromo::ir
