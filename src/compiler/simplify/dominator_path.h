// The blocks that dominate the current one, by depth. It answers in constant time whether something
// that was noted in a block holds here, even while the graph is still growing.
#pragma once

#include "compiler/ir/graph.h"

namespace bromo::ir {

class DominatorPath {
 public:
  void move_to(Arena& arena, Block* block) {
    Block* shared = block;
    while (shared != nullptr && !contains(shared)) shared = shared->dominator;
    path_.resize(arena, block->dominator_depth + 1);
    for (; block != shared; block = block->dominator) path_[block->dominator_depth] = block;
  }

  bool contains(const Block* block) const {
    return block->dominator_depth < path_.size() && path_[block->dominator_depth] == block;
  }
  Block* current() const { return path_.back(); }

 private:
  ArenaVector<Block*> path_;
};

}  // namespace bromo::ir
