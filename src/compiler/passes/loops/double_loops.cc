// Writes the body of a tight loop twice, exits and all, so that it jumps back half as often. This
// is for the loops that `unroll_loops` leaves: those that branch, check, or are not counted.
//
//   while (a[i] > k) i--;    =>    while (a[i] > k) { i--; if (a[i] <= k) break; i--; }
//
// It does this to one loop, the busiest.
#include "compiler/passes/loops/loop_copy.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

// A longer iteration takes more time than its jump does.
constexpr float kMostNodesRun = 12;
constexpr float kLeastIterations = 12;
constexpr float kLeastFrequency = 32;  // For each run of the method.

bool is_tight(const Loop& loop) {
  float nodes_run = 0;
  for (const Block* block : loop.blocks) {
    auto is_call = [](const Node* node) { return node->has(kCalls); };
    if (std::ranges::any_of(block->nodes, is_call)) return false;
    auto count = static_cast<float>(block->nodes.size() - block->last()->is(Opcode::kJump));
    nodes_run += count * block->frequency / loop.header->frequency;
  }
  return nodes_run <= kMostNodesRun;
}

bool is_worth_doubling(const Loop& loop) {
  return loop.header->frequency >= kLeastFrequency &&
         iterations_per_entry(loop) >= kLeastIterations && is_tight(loop);
}

// The two headers trade their back edges, and the copy has no other way in.
void double_loop(Graph& graph, const Loop& loop) {
  LoopCopy copy(graph, loop);
  Block* first = loop.header;
  Block* second = copy.twin_of(first);
  for (uint32_t edge = 1; edge < first->predecessors.size(); edge++) {
    std::swap(first->predecessors[edge], second->predecessors[edge]);
    first->predecessors[edge]->successors.front() = first;
    second->predecessors[edge]->successors.front() = second;
    for (Node* phi : first->phis) std::swap(phi->inputs[edge], copy.twin_of(phi)->inputs[edge]);
  }
  second->predecessors.erase_at(0);
  for (Node* phi : second->phis) phi->inputs.erase_at(0);
  copy.finish();
}

}  // namespace

bool double_loops(Graph& graph) {
  const Loop* busiest = busiest_to_copy(graph, is_worth_doubling);
  if (busiest != nullptr) double_loop(graph, *busiest);
  return busiest != nullptr;
}

}  // namespace bromo::ir
