#include "compiler/builder/loop_nest.h"

#include <utility>

namespace bromo::ir {

LoopNest::LoopNest(const BytecodeBlocks& blocks, Arena& arena)
    : nodes_(arena.array<Node>(blocks.size())) {
  ArenaVector<uint32_t> path;
  ArenaVector<uint32_t> preorder;
  auto enter = [&](uint32_t block) {
    path.push_back(arena, block);
    preorder.push_back(arena, block);
    nodes_[block].is_visited = true;
    nodes_[block].path_position = path.size();
  };
  enter(0);
  while (!path.empty()) {
    uint32_t from = path.back();
    Node& node = nodes_[from];
    if (node.next_edge == edge_count(blocks[from])) {
      node.path_position = 0;
      path.pop_back();
      continue;
    }
    uint32_t to = edge_target(blocks, blocks[from], node.next_edge);
    if (nodes_[to].is_visited) {
      follow_edge(from, to);
      node.next_edge++;
    } else {
      enter(to);
    }
  }
  for (uint32_t block : preorder) {
    nodes_[block].depth = depth(parent(block)) + (is_header(block) ? 1 : 0);
    max_depth_ = std::max(max_depth_, depth(block));
  }
}

// `from` is in each loop around `to` whose header is still on the path.
void LoopNest::follow_edge(uint32_t from, uint32_t to) {
  if (nodes_[to].path_position != 0) nodes_[to].is_header = true;
  while (to != kNone && nodes_[to].path_position == 0) to = parent(to);
  if (to != kNone) add_to_loop(from, to);
}

// Merges two chains of loops, each of which is ordered by position on the path.
void LoopNest::add_to_loop(uint32_t block, uint32_t loop) {
  while (loop != kNone && loop != block) {
    uint32_t& enclosing = nodes_[block].enclosing;
    if (enclosing == kNone || nodes_[enclosing].path_position < nodes_[loop].path_position) {
      std::swap(enclosing, loop);
    }
    block = enclosing;
  }
}

uint32_t LoopNest::common_depth(uint32_t a, uint32_t b) const {
  if (a == kNone || b == kNone) return 0;
  a = innermost_loop(a);
  b = innermost_loop(b);
  while (a != b) {
    if (depth(a) < depth(b)) std::swap(a, b);
    a = parent(a);
  }
  return depth(a);
}

}  // namespace bromo::ir
