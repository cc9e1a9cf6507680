// Makes a second copy of a loop, whose exits meet those of the first. Code after the loop gets its
// values from phis there.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Whether the loop is innermost, small, and runs enough to pay for a copy.
bool is_worth_copying(const Loop& loop);
// Of those that are worth it and would gain. Null if there is none.
const Loop* busiest_to_copy(const Graph& graph, bool (*would_gain)(const Loop&));

// The copy's header has the loop's preheader as its first predecessor, but no edge from there. The
// caller connects it, and then calls `finish`.
class LoopCopy {
 public:
  LoopCopy(Graph& graph, const Loop& loop);

  // The block or value itself, unless it is in the loop.
  Block* twin_of(Block* block) const;
  Node* twin_of(Node* node) const;

  void finish();

 private:
  void split_exit(Block* exit);
  void copy_blocks();
  void connect_twin(Block* block);

  Graph& graph_;
  std::vector<Block*> originals_;    // The loop's blocks, and one on each way out.
  std::vector<Block*> twin_blocks_;  // By Block::id.
  std::vector<Node*> twin_nodes_;    // By Node::id.
  std::vector<Block*> outside_;
};

}  // namespace bromo::ir
