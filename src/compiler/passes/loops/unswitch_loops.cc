// Takes a branch that goes the same way in every iteration once, before the loop, and has a copy
// of the loop for each side. What the branch held back can then be hoisted.
//
//   for (...) if (latin1) a(); else b();   =>   if (latin1) for (...) a(); else for (...) b();
//
// It does this to one branch, the busiest, and leaves the dead sides for `simplify` to drop.
#include "compiler/passes/loops/loop_copy.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

// Of the iterations.
constexpr float kLeastShare = 0.5F;

bool can_be_taken_early(const Loop& loop, const Node& end) {
  return end.is(Opcode::kBranch) && has_invariant_inputs(loop, end) &&
         !std::ranges::all_of(end.inputs, &Node::is_constant) && !tests_against_unknown_class(end);
}

Node* find_invariant_branch(const Loop& loop) {
  for (const Block* block : loop.blocks) {
    bool is_common = block->frequency >= loop.header->frequency * kLeastShare;
    if (is_common && can_be_taken_early(loop, *block->last())) return block->last();
  }
  return nullptr;
}

void unswitch(Graph& graph, const Loop& loop, Node* branch) {
  Block* before = loop.preheader();
  LoopCopy copy(graph, loop);
  replace_jump(graph, before, Test::of(*branch), branch->probability);
  for (bool holds : {true, false}) {
    Block* header = holds ? loop.header : copy.twin_of(loop.header);
    Block* preheader = graph.new_block();
    graph.add_edge(before, preheader);
    enter_loop_from(graph, preheader, header);
    Node* inner = holds ? branch : copy.twin_of(branch);
    inner->set_test(constant_test(graph, holds));
  }
  copy.finish();
}

}  // namespace

bool unswitch_loops(Graph& graph) {
  Node* busiest = nullptr;
  for (const Loop* loop : graph.loops) {
    Node* branch = is_worth_copying(*loop) ? find_invariant_branch(*loop) : nullptr;
    if (branch == nullptr) continue;
    if (busiest == nullptr || branch->block->frequency > busiest->block->frequency) {
      busiest = branch;
    }
  }
  if (busiest != nullptr) unswitch(graph, *busiest->block->loop, busiest);
  return busiest != nullptr;
}

}  // namespace bromo::ir
