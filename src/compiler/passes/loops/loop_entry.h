// How the loop passes put code in front of a loop, and change the way into it.
#pragma once

#include <initializer_list>

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Whether a guard may be put in front of the loop: it has a state there, and no such guard failed.
bool may_speculate(const Loop& loop, TrapReason reason);
// The interpreter's state just before the loop. It comes from the poll that starts the header.
FrameState* state_at_entry(Graph& graph, const Loop& loop);

// Adds nodes to a block on the way into a loop, just before its jump. They are not simplified.
class BeforeLoop {
 public:
  BeforeLoop(Graph& graph, const Loop& loop) : BeforeLoop(graph, loop, loop.preheader()) {}
  BeforeLoop(Graph& graph, const Loop& loop, Block* block)
      : graph_(graph), loop_(loop), block_(block) {}

  Node* add(Node* node) { return graph_.insert_before_end(block_, node); }
  Node* add(Opcode opcode, Type type, std::initializer_list<Node*> inputs = {});
  // These give the type of `left`.
  Node* binary(Opcode opcode, Node* left, Node* right);
  Node* binary(Opcode opcode, Node* left, int64_t right);
  // The value itself, if it has that type.
  Node* convert(Type type, Node* value);

  // If such a guard fails, the interpreter runs the whole loop.
  void require(Test test, TrapReason reason);
  void add_guard(Node* guard, TrapReason reason);

 private:
  Graph& graph_;
  const Loop& loop_;
  Block* block_;
  FrameState* state_ = nullptr;  // Shared by the guards.
};

// Ends `preheader` with a jump to `header`, and makes it that loop's way in.
void enter_loop_from(Graph& graph, Block* preheader, Block* header);
// Puts a branch in place of the jump that ends a preheader. The caller is to add its two edges.
void replace_jump(Graph& graph, Block* preheader, Test test, float probability);

// Puts the header of an outer loop in front of the loop, for running that in strips. Each of its
// phis goes on from the loop's own, by an edge that the caller is to add.
Block* add_outer_header(Graph& graph, const Loop& loop);
inline constexpr float kAnotherStripProbability = 0.005F;

}  // namespace bromo::ir
