// The loops of a method's bytecode, including those that can be entered elsewhere than at their
// header. Edges to exception handlers count like any other.
// Paper: Wei, Mao, Zou and Chen, "A New Algorithm for Identifying Loops in Decompilation" (2007).
#pragma once

#include <cstdint>
#include <span>

#include "base/arena.h"
#include "classfile/basic_blocks.h"

namespace bromo::ir {

// Jump targets and then handlers, as indices of blocks.
inline uint32_t edge_count(const BytecodeBlock& block) {
  return static_cast<uint32_t>(block.successors.size() + block.handlers.size());
}
inline uint32_t edge_target(const BytecodeBlocks& blocks, const BytecodeBlock& from,
                            uint32_t edge) {
  if (edge < from.successors.size()) return from.successors[edge];
  return blocks.index_of_handler(from.handlers[edge - from.successors.size()]);
}

// A loop is named by the index of its header.
class LoopNest {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  LoopNest(const BytecodeBlocks& blocks, Arena& arena);

  bool is_header(uint32_t block) const { return nodes_[block].is_header; }
  uint32_t innermost_loop(uint32_t block) const { return is_header(block) ? block : parent(block); }
  uint32_t parent(uint32_t loop) const { return nodes_[loop].enclosing; }
  // The number of loops that contain the block.
  uint32_t depth(uint32_t block) const { return block == kNone ? 0 : nodes_[block].depth; }
  // The number that contain both. kNone is in no loop.
  uint32_t common_depth(uint32_t a, uint32_t b) const;
  uint32_t max_depth() const { return max_depth_; }

 private:
  struct Node {
    uint32_t enclosing = kNone;  // The innermost loop around it, other than its own.
    uint32_t path_position = 0;  // From 1, while it is on the search's path.
    uint32_t next_edge = 0;
    uint32_t depth = 0;
    bool is_visited = false;
    bool is_header = false;
  };

  void follow_edge(uint32_t from, uint32_t to);
  void add_to_loop(uint32_t block, uint32_t loop);

  std::span<Node> nodes_;
  uint32_t max_depth_ = 0;
};

}  // namespace bromo::ir
