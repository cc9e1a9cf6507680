// Keeps only the nodes that have an effect, and the values that those need. So a cycle of phis that
// only feed one another goes too.
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

// Programs count on a huge array's OutOfMemoryError, even if they drop the array.
constexpr int32_t kMaxDroppedLength = 1024;

bool is_latch(const Block& block) {
  return block.successors.size() == 1 && block.successors.front()->id <= block.id;
}

bool is_needed_for_itself(const Node& node) {
  switch (node.opcode) {
    case Opcode::kPoll:
    case Opcode::kCountDown:
      // The builder may have found no way back to a header. A strip's poll is on the way back.
      return node.block->is_loop_header() || is_latch(*node.block);
    case Opcode::kLoad:
      return node.access.has(Access::kOrdered);
    case Opcode::kNewArray:
      return node.input(1)->range.max > kMaxDroppedLength;
    default:
      return node.has(kEffect);
  }
}

}  // namespace

bool remove_dead_code(Graph& graph) {
  Arena& arena = graph.arena();
  std::span<bool> is_live = arena.array<bool>(graph.node_count());
  ArenaVector<Node*> pending;
  auto keep = [&](Node* node) {
    if (!std::exchange(is_live[node->id], true)) pending.push_back(arena, node);
  };
  uint32_t mark = graph.new_mark();
  for_each_node(graph, [&](Node* root) {
    if (is_needed_for_itself(*root)) keep(root);
    while (!pending.empty()) {
      Node* node = pending.pop_back();
      for (Node* input : node->inputs) keep(input);
      for_each_unmarked_value(node->state, mark, keep);
    }
  });

  bool has_changed = false;
  auto is_dead = [&](const Node* node) {
    has_changed |= !is_live[node->id];
    return !is_live[node->id];
  };
  for (Block* block : graph.blocks) {
    block->phis.erase_if(is_dead);
    block->nodes.erase_if(is_dead);
  }
  return has_changed;
}

}  // namespace bromo::ir
