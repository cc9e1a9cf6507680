#include "compiler/ir/uses.h"

namespace bromo::ir {

void apply_replacements(Graph& graph) {
  auto is_replaced = [](const Node* node) { return node->replacement != nullptr; };
  for (Block* block : graph.blocks) {
    block->phis.erase_if(is_replaced);
    block->nodes.erase_if(is_replaced);
  }
  uint32_t mark = graph.new_mark();
  auto update = [](Node*& value) { value = resolve(value); };
  for_each_node(graph, [&](Node* node) {
    for (Node*& input : node->inputs) update(input);
    for_each_unmarked_value(node->state, mark, update);
  });
}

}  // namespace bromo::ir
