// A loop over a memory segment counts in longs, which the other loop passes do not follow. If its
// ends are small, an int can count beside the long, which is then left only to frame states.
//
//                                    guard a and b are within +-2^30
//   for (long i = a; i < b; i++)     for (int j = a; j < (int) b; j++)
//     guard 4i below length      =>    guard 4(long) j below length
//
// The counter only gets its next value after it has passed the test, so it stays within one stride
// of the two ends.
#include <cstdlib>

#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;
using enum Condition;

constexpr int64_t kLargestEnd = int64_t{1} << 30, kLargestStride = 1 << 16;

bool checks_long_index(const Loop& loop) {
  auto is_check = [&](const Node* node) {
    return node->is(kGuard) && (node->condition == kBelow || node->condition == kAbove) &&
           node->input(0)->type == Type::kLong;
  };
  return std::ranges::any_of(
      loop.blocks, [&](const Block* block) { return std::ranges::any_of(block->nodes, is_check); });
}

struct LongCounter {
  Node* phi;
  Node* next;
  Node* limit;
  Node* exit;
};

std::optional<LongCounter> counter_tested_by(const Loop& loop, Node& exit) {
  std::optional<Test> test = test_to_stay(loop, exit);
  if (!test || !exit.is(kBranch) || test->left->type != Type::kLong) return std::nullopt;
  if (test->condition < kLess || test->condition > kLessOrEqual) return std::nullopt;
  if (is_invariant(loop, test->left)) test = test->commuted();
  Node* phi = test->left;
  if (!phi->is(kPhi) || phi->block != loop.header || phi->inputs.size() != 2) return std::nullopt;
  Node* next = phi->input(1);
  if (!next->is(kAdd) || next->input(0) != phi || !next->input(1)->is(kConstant)) {
    return std::nullopt;
  }
  int64_t stride = next->input(1)->bits;
  bool is_ascending = test->condition == kLess || test->condition == kLessOrEqual;
  bool is_small = is_ascending ? stride > 0 && stride <= kLargestStride
                               : stride < 0 && stride >= -kLargestStride;
  if (!is_small || !is_invariant(loop, test->right)) return std::nullopt;
  return LongCounter{phi, next, test->right, &exit};
}

std::optional<LongCounter> find_counter(const Loop& loop) {
  for (const Block* block : loop.blocks) {
    if (block->loop != &loop || !runs_in_every_iteration(loop, block)) continue;
    if (auto counter = counter_tested_by(loop, *block->last())) return counter;
  }
  return std::nullopt;
}

Node* narrow_end(Graph& graph, BeforeLoop& before, Node* end) {
  before.require(
      {kBelow, before.binary(kAdd, end, kLargestEnd), graph.long_constant(2 * kLargestEnd)},
      TrapReason::kLoopLimit);
  return before.convert(Type::kInt, end);
}

void narrow(Graph& graph, const Loop& loop, const LongCounter& counter) {
  BeforeLoop before(graph, loop);
  Node* limit = narrow_end(graph, before, counter.limit);
  Node* phi = graph.new_phi(loop.header, Type::kInt);
  Node* stride = graph.int_constant(static_cast<int32_t>(counter.next->input(1)->bits));
  phi->inputs.push_back(graph.arena(), narrow_end(graph, before, counter.phi->input(0)));
  phi->inputs.push_back(graph.arena(),
                        graph.insert_before_end(loop.header->predecessors.back(),
                                                graph.new_node(kAdd, Type::kInt, {phi, stride})));
  for (Node*& operand : counter.exit->inputs) operand = operand == counter.phi ? phi : limit;

  Node* widened = graph.new_node(kConvert, Type::kLong, {phi});
  for (Block* block : loop.blocks) {
    for (Node* node : block->nodes) {
      if (node != counter.next) std::ranges::replace(node->inputs, counter.phi, widened);
    }
  }
  widened->block = loop.header;
  loop.header->nodes.insert(graph.arena(), 1, widened);  // After the poll.
}

}  // namespace

bool narrow_counters(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    if (!may_speculate(*loop, TrapReason::kLoopLimit) || !checks_long_index(*loop)) continue;
    if (std::optional<LongCounter> counter = find_counter(*loop)) {
      narrow(graph, *loop, *counter);
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace bromo::ir
