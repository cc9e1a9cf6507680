// The builder leaves two kinds of node for escape analysis alone: checkpoints, and the boxes that
// say what `valueOf` put in its result. Neither has any code.
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {

bool remove_markers(Graph& graph) {
  bool has_checkpoint = false;
  bool has_box = false;
  for (Block* block : graph.blocks) {
    block->nodes.erase_if([&](Node* node) {
      if (node->is(Opcode::kBox)) node->replacement = node->input(1);
      has_box |= node->is(Opcode::kBox);
      has_checkpoint |= node->is(Opcode::kCheckpoint);
      return node->is(Opcode::kCheckpoint);
    });
  }
  if (has_box) apply_replacements(graph);
  if (has_checkpoint) remove_dead_code(graph);
  return has_box || has_checkpoint;
}

}  // namespace bromo::ir
