// The IR: static single assignment form in a control-flow graph, which is always reducible.
// Everything lives in one arena. Nodes do not know their users: a pass that replaces nodes sets
// Node::replacement, and one sweep then updates all uses.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "base/arena.h"
#include "compiler/ir/node.h"

namespace bromo::ir {

struct Loop {
  bool contains(const Block* block) const;
  // The one way in. It ends with a jump, and is the header's first predecessor.
  Block* preheader() const;

  Block* header;
  Loop* parent;
  uint32_t depth;  // 1 for an outermost loop.
  bool has_inner_loop;
  ArenaVector<Block*> blocks;  // In reverse postorder, those of inner loops included.
};

struct Block {
  Node* last() const { return nodes.back(); }
  float probability_of(uint32_t successor) const;
  bool is_loop_header() const { return loop != nullptr && loop->header == this; }
  uint32_t loop_depth() const { return loop == nullptr ? 0 : loop->depth; }
  bool dominates(const Block* other) const {
    return dominator_entry <= other->dominator_entry && other->dominator_entry < dominator_exit;
  }

  uint32_t id;  // Its index in Graph::blocks.
  ArenaVector<Node*> phis;
  ArenaVector<Node*> nodes;  // The last one ends the block.
  // No edge leads from a block with several successors to one with several predecessors.
  ArenaVector<Block*> predecessors;
  ArenaVector<Block*> successors;

  Block* dominator;  // The immediate one.
  uint32_t dominator_depth;
  uint32_t dominator_entry, dominator_exit;  // Its subtree's range in a walk of the dominator tree.
  Loop* loop;                                // The innermost one that it is part of.
  float frequency;                           // Estimated runs for each run of the entry block.
};

class Graph {
 public:
  explicit Graph(Arena& arena) : arena_(arena) {}

  Arena& arena() const { return arena_; }
  Block* entry() const { return blocks.front(); }
  uint32_t node_count() const { return node_count_; }

  // The node is in no block yet, and the block has no edges.
  Node* new_node(Opcode opcode, Type type, std::span<Node* const> inputs);
  Node* new_node(Opcode opcode, Type type, std::initializer_list<Node*> inputs = {}) {
    return new_node(opcode, type, std::span(inputs.begin(), inputs.size()));
  }
  Node* new_test(Opcode opcode, Type type, Test test);
  Node* clone(const Node& node);
  Block* new_block();
  Node* new_phi(Block* block, Type type);
  Node* append(Block* block, Node* node);
  Node* insert_before_end(Block* block, Node* node);
  void add_edge(Block* from, Block* to);
  // Also drops the edge's phi inputs.
  void remove_edge(Block* from, uint32_t successor);
  // Ends `from` with a jump.
  void jump(Block* from, Block* to);

  // Equal constants are the same node.
  Node* constant(Type type, int64_t bits);
  Node* int_constant(int32_t value) { return constant(Type::kInt, value); }
  Node* long_constant(int64_t value) { return constant(Type::kLong, value); }
  Node* null() { return constant(Type::kReference, 0); }
  Node* class_constant(Class* cls);
  Node* object_constant(Object** root, Class* cls);

  // A number that no FrameState::visit_mark has yet.
  uint32_t new_mark() { return ++last_mark_; }

  ArenaVector<Block*> blocks;  // In reverse postorder, with each loop's blocks together.
  ArenaVector<Loop*> loops;    // Outer ones before those that they contain.

 private:
  Node* intern(Opcode opcode, Type type, int64_t bits);

  Arena& arena_;
  uint32_t node_count_ = 0;
  uint32_t last_mark_ = 0;
  std::span<Node*> constants_;  // A hash table.
  uint32_t constant_count_ = 0;
};

inline Block* Loop::preheader() const { return header->predecessors.front(); }

inline bool Loop::contains(const Block* block) const {
  const Loop* inner = block == nullptr ? nullptr : block->loop;
  while (inner != nullptr && inner->depth > depth) inner = inner->parent;
  return inner == this;
}

}  // namespace bromo::ir
