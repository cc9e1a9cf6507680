// Keeps SSA form while a pass copies merges into their predecessors. A value of such a block then
// has several definitions, and each later use gets the one that reaches it, or a new phi.
//
// The pass visits the blocks in order and keeps their dominators true. It never copies a loop's
// header, so a value that was copied is the same at the header as before the loop.
// Paper: Braun and others, "Simple and Efficient Construction of SSA Form" (2013).
#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/graph.h"

namespace bromo::ir {

class CopiedValues {
 public:
  explicit CopiedValues(Graph& graph) : graph_(graph), was_copied_(graph.blocks.size()) {}

  // Puts copies of the merge's nodes, but for its last, before the jump that leads there.
  void copy_into(Block* from, Block* merge);
  // What stands for `value` at the end of the block.
  Node* value_in(Block* block, Node* value);

  // Once for each block: the first before it is copied, and the second after.
  void update_uses_in(Block* block);
  void update_phi_inputs_from(Block* block);

 private:
  static uint64_t key_of(const Block* block, const Node* value) {
    return uint64_t{block->id} << 32 | value->id;
  }
  bool is_original(const Block* block) const { return block->id < was_copied_.size(); }
  Node* merge_definitions(Block* merge, Node* value);

  Graph& graph_;
  std::vector<bool> was_copied_;  // By Block::id.
  std::unordered_map<uint64_t, Node*> definitions_;
};

}  // namespace bromo::ir
