// If-conversion. A branch that only picks between values, and goes each way often enough to be
// mispredicted, becomes a conditional move.
//
//   branch less a, b -> b1, b2
//   b3: v1 = phi x, y            =>     v1 = select less a, b, x, y
#include "compiler/ir/control_flow.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr float kLeastProbability = 0.12F;
constexpr uint32_t kMaxOperationsPerSide = 2;
constexpr uint32_t kMaxSelects = 3;

bool is_cheap(const Node* node) {
  return node->has(kPure) && !node->has(kGuarded) &&
         (is_integral(node->type) || node->is(kAdd) || node->is(kSub) || node->is(kNeg));
}

bool can_run_regardless(const Block* side) {
  std::span<Node*> operations = side->nodes.span().first(side->nodes.size() - 1);
  return side->last()->is(kJump) && side->phis.empty() &&
         operations.size() <= kMaxOperationsPerSide && std::ranges::all_of(operations, is_cheap);
}

bool is_worth_selecting(const Node& branch, const Block& merge, uint32_t first, uint32_t second) {
  uint32_t selects = 0;
  bool are_all_constant = true;
  for (const Node* phi : merge.phis) {
    if (phi->input(first) == phi->input(second)) continue;
    // Only a comparison of the same type gives a mask to blend them by.
    if (is_floating(phi->type) && branch.input(0)->type != phi->type) return false;
    are_all_constant &= phi->input(first)->is(kConstant) && phi->input(second)->is(kConstant);
    selects++;
  }
  if (selects == 0) return true;
  if (is_type_test(branch.condition) || selects > kMaxSelects) return false;
  return (selects == 1 && are_all_constant) ||
         std::min(branch.probability, 1 - branch.probability) >= kLeastProbability;
}

bool convert(Graph& graph, Block* block) {
  Node* branch = block->last();
  if (!branch->is(kBranch) || !std::ranges::all_of(block->successors, can_run_regardless)) {
    return false;
  }
  Block* if_true = block->successors[0];
  Block* if_false = block->successors[1];
  Block* merge = if_true->successors.front();
  if (merge != if_false->successors.front()) return false;
  uint32_t first = merge->predecessors.index_of(if_true);
  uint32_t second = merge->predecessors.index_of(if_false);
  if (!is_worth_selecting(*branch, *merge, first, second)) return false;

  block->nodes.pop_back();
  for (Block* side : block->successors) {
    side->nodes.pop_back();
    for (Node* node : side->nodes) graph.append(block, node);
  }
  for (Node* phi : merge->phis) {
    if (phi->input(first) == phi->input(second)) continue;
    Node* select =
        graph.new_node(kSelect, phi->type,
                       {branch->input(0), branch->input(1), phi->input(first), phi->input(second)});
    select->condition = branch->condition;
    phi->inputs[first] = graph.append(block, select);
  }
  graph.remove_edge(if_false, 0);
  if_true->successors.clear();
  merge->predecessors[merge->predecessors.index_of(if_true)] = block;
  block->successors.assign(graph.arena(), std::span(&merge, 1));
  graph.append(block, graph.new_node(kJump, Type::kVoid));
  return true;
}

}  // namespace

bool convert_branches_to_selects(Graph& graph) {
  bool has_changed = false;
  for (uint32_t i = graph.blocks.size(); i-- > 0;) has_changed |= convert(graph, graph.blocks[i]);
  if (!has_changed) return false;
  remove_redundant_phis(graph);
  analyze_control_flow(graph);
  return true;
}

}  // namespace bromo::ir
