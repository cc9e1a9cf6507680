// Runs the first iteration of a loop as a copy in front of it. That is for the invariant guards and
// loads that `hoist_invariants` could not move: once the copy has passed them, `simplify` drops
// them from the loop, and nothing has been guessed.
//
//   for (i = 0; i < n; i++)          if (0 < n) {
//     s += p.x;                =>      x = p.x; s += x;
//                                      for (i = 1; i < n; i++) s += x;
//                                    }
//
// It does this to one loop, the busiest.
#include "compiler/passes/loops/loop_copy.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/memory.h"

namespace bromo::ir {
namespace {

bool repeats_invariant_work(const Loop& loop) {
  Writes writes = Writes::of(loop);
  auto is_repeated = [&](const Node* node) {
    bool is_kept_load =
        node->is(Opcode::kLoad) && can_be_reused(node->access) && !writes.may_change(*node);
    return (is_kept_load || node->is(Opcode::kGuard)) && has_invariant_inputs(loop, *node);
  };
  // Beside a call, a guard costs too little to matter.
  return !writes.is_everything() && std::ranges::any_of(loop.blocks, [&](const Block* block) {
    return runs_in_every_iteration(loop, block) && std::ranges::any_of(block->nodes, is_repeated);
  });
}

// The back edges of the copy lead to a new preheader of the loop instead.
void peel(Graph& graph, const Loop& loop) {
  Arena& arena = graph.arena();
  LoopCopy copy(graph, loop);
  Block* first = copy.twin_of(loop.header);
  loop.preheader()->successors.front() = first;

  Block* preheader = graph.new_block();
  preheader->predecessors.assign(arena, first->predecessors.span().subspan(1));
  first->predecessors.truncate(1);
  for (Block* latch : preheader->predecessors) latch->successors.front() = preheader;
  for (Node* phi : loop.header->phis) {
    ArenaVector<Node*>& inputs = copy.twin_of(phi)->inputs;
    phi->inputs.front() = graph.new_phi(preheader, phi->type);
    phi->input(0)->inputs.assign(arena, inputs.span().subspan(1));
    inputs.truncate(1);
  }
  enter_loop_from(graph, preheader, loop.header);
  copy.finish();
}

}  // namespace

bool peel_loops(Graph& graph) {
  const Loop* busiest = busiest_to_copy(graph, repeats_invariant_work);
  if (busiest != nullptr) peel(graph, *busiest);
  return busiest != nullptr;
}

}  // namespace bromo::ir
