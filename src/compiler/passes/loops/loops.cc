#include "compiler/passes/loops/loops.h"

#include <algorithm>
#include <cstdlib>

namespace bromo::ir {
namespace {

using enum Condition;

std::optional<CountedLoop> counted_by(const Loop& loop, Node* exit, Test test) {
  if (is_invariant(loop, test.left)) test = test.commuted();
  if (!is_invariant(loop, test.right) || is_invariant(loop, test.left)) return std::nullopt;
  bool tests_next_value = test.left->is(Opcode::kAdd);
  Node* counter = tests_next_value ? test.left->input(0) : test.left;
  Node* stride = stride_of(loop, counter);
  if (stride == nullptr || (tests_next_value && test.left->input(1) != stride)) return std::nullopt;

  bool is_ascending = test.condition == kLess || test.condition == kLessOrEqual;
  if (test.condition == kNotEqual) {
    if (!stride->is_number(1) && !stride->is_number(-1)) return std::nullopt;
    is_ascending = stride->bits > 0;
  }
  if (stride->is(Opcode::kConstant) && (stride->bits > 0) != is_ascending) return std::nullopt;
  return CountedLoop{counter,      stride,           test.right, test.condition,
                     is_ascending, tests_next_value, exit};
}

}  // namespace

bool runs_in_every_iteration(const Loop& loop, const Block* block) {
  return std::ranges::all_of(loop.header->predecessors.span().subspan(1),
                             [&](const Block* latch) { return block->dominates(latch); });
}

std::optional<Test> test_to_stay(const Loop& loop, const Node& node) {
  if (node.is(Opcode::kGuard) && node.trap.reason == TrapReason::kUnreached) return Test::of(node);
  if (!node.is(Opcode::kBranch)) return std::nullopt;
  if (!loop.contains(node.block->successors[1])) return Test::of(node);
  if (!loop.contains(node.block->successors[0])) return Test::of(node).negated();
  return std::nullopt;
}

Node* stride_of(const Loop& loop, const Node* phi) {
  if (!phi->is(Opcode::kPhi) || phi->block != loop.header || phi->type != Type::kInt) {
    return nullptr;
  }
  Node* stride = nullptr;
  for (const Node* next : phi->inputs.span().subspan(1)) {
    if (!next->is(Opcode::kAdd) || next->input(0) != phi) return nullptr;
    if (stride != nullptr && stride != next->input(1)) return nullptr;
    stride = next->input(1);
  }
  return is_invariant(loop, stride) ? stride : nullptr;
}

std::optional<int64_t> step_of(const Loop& loop, const Node* value, int depth) {
  constexpr int kMaxDepth = 4;
  constexpr int64_t kMaxStep = 1024;
  if (is_invariant(loop, value)) return 0;
  if (const Node* stride = stride_of(loop, value)) {
    bool is_small = stride->is(Opcode::kConstant) && std::abs(stride->bits) <= kMaxStep;
    return is_small ? std::optional(stride->bits) : std::nullopt;
  }
  bool is_sum = value->is(Opcode::kAdd);
  if (depth == kMaxDepth || (!is_sum && !value->is(Opcode::kSub))) return std::nullopt;
  std::optional<int64_t> left = step_of(loop, value->input(0), depth + 1);
  std::optional<int64_t> right = step_of(loop, value->input(1), depth + 1);
  if (!left || !right) return std::nullopt;
  return is_sum ? *left + *right : *left - *right;
}

std::optional<int64_t> rate_of(const Loop& loop, const Node* value, int depth) {
  constexpr int kMaxDepth = 6;
  constexpr int64_t kLargestFactor = 8;
  if (value == nullptr) return 0;
  if (std::optional<int64_t> step = step_of(loop, value)) return step;
  if (depth == kMaxDepth || !value->has(kPure) || !is_integral(value->type)) return std::nullopt;
  std::optional<int64_t> left = rate_of(loop, value->input(0), depth + 1);
  if (!left || value->is(Opcode::kConvert) || value->is(Opcode::kZeroExtend)) return left;
  const Node* right = value->inputs.back();
  if (value->is(Opcode::kAdd)) {
    std::optional<int64_t> other = rate_of(loop, right, depth + 1);
    return other ? std::optional(*left + *other) : std::nullopt;
  }
  if (!right->is(Opcode::kConstant) || right->bits < 0 || right->bits > kLargestFactor) {
    return std::nullopt;
  }
  if (value->is(Opcode::kShl)) return *left << right->bits;
  return value->is(Opcode::kMul) ? std::optional(*left * right->bits) : std::nullopt;
}

// A branch that is taken is a better guide than a guard, which may be a hand-written bounds check.
std::optional<CountedLoop> CountedLoop::of(const Loop& loop) {
  std::optional<CountedLoop> by_guard;
  for (const Block* block : loop.blocks) {
    if (block->loop != &loop || !runs_in_every_iteration(loop, block)) continue;
    for (Node* node : block->nodes) {
      std::optional<Test> test = test_to_stay(loop, *node);
      if (!test || test->left->type != Type::kInt) continue;
      if (test->condition == kEqual || test->condition > kLessOrEqual) continue;
      std::optional<CountedLoop> counted = counted_by(loop, node, *test);
      if (counted && node->is(Opcode::kBranch)) return counted;
      if (!by_guard && block == loop.header) by_guard = counted;
    }
  }
  return by_guard;
}

bool CountedLoop::protects(const Node& node) const {
  if (tests_next_value) return &node != exit;
  if (node.block != exit->block) return exit->block->dominates(node.block);
  const ArenaVector<Node*>& nodes = exit->block->nodes;
  return std::ranges::find(nodes, exit) < std::ranges::find(nodes, &node);
}

}  // namespace bromo::ir
