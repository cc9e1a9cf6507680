// Loop predication. In a counted loop, a guard on a value that moves linearly holds in every
// iteration if it holds in the first and the last, so those two are checked before the loop.
//
//   for (i = a; i < b; i++)          if (a < b) guard 2a + k and 2(b - 1) + k below length
//     guard 2i + k below length  =>  for (i = a; i < b; i++)
//
// The two ends are computed in longs, where nothing wraps. If a check fails, the interpreter runs
// the loop, and the next compilation leaves that loop's guards alone.
#include <bit>
#include <vector>

#include "compiler/ir/control_flow.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;
using enum Condition;

// With fewer, checking the two ends costs as much as it saves.
constexpr float kLeastIterations = 4;
constexpr int kMaxExpressionDepth = 6;
constexpr int kLargestShift = 24;
constexpr float kEnteredProbability = 0.9F;

// The node's test, with what moves on the left.
Test oriented(const Loop& loop, const Node& node) {
  Test test = Test::of(node);
  return is_invariant(loop, test.left) ? test.commuted() : test;
}

bool is_monotonic(Condition condition) { return condition >= kLess && condition <= kBelow; }

// Finds the guards that hold in every iteration if they hold in the first and the last.
class LinearGuards {
 public:
  LinearGuards(const Loop& loop, const CountedLoop& counted) : loop_(loop), counted_(counted) {}

  // After `if (i > 0)`, the guard for `a[i - 1]` need not hold at both ends.
  std::vector<Node*> find() const {
    std::vector<Node*> guards;
    bool has_branched_on_counter = false;
    for (const Block* block : loop_.blocks) {
      bool is_eligible =
          runs_in_every_iteration(loop_, block) ||
          (!has_branched_on_counter && block->frequency > loop_.header->frequency / 4);
      for (Node* node : block->nodes) {
        if (node == counted_.exit || (!node->is(kGuard) && !node->is(kBranch))) continue;
        if (node->is(kBranch)) {
          has_branched_on_counter |=
              std::ranges::any_of(node->inputs, [&](const Node* each) { return is_linear(each); });
        } else if (is_eligible && is_decided_by_ends(*node) && counted_.protects(*node)) {
          guards.push_back(node);
        }
      }
    }
    return guards;
  }

 private:
  // One induction variable, perhaps multiplied once, plus invariants: that cannot overflow a long.
  bool is_linear(const Node* value, bool is_scaled = false, int depth = 0) const {
    if (value == counted_.counter) return true;
    if (value->is(kPhi)) {
      return !is_scaled && counted_.stride->is(kConstant) && stride_of(loop_, value) != nullptr;
    }
    if (depth == kMaxExpressionDepth || is_invariant(loop_, value)) return false;
    bool scales = value->is(kMul) || (value->is(kShl) && value->input(1)->is(kConstant));
    if (scales ? is_scaled : !value->is(kAdd) && !value->is(kSub)) return false;
    const Node* left = value->input(0);
    const Node* right = value->input(1);
    if (is_invariant(loop_, left)) std::swap(left, right);
    if (scales && left != counted_.counter) return false;
    return is_invariant(loop_, right) && is_linear(left, scales, depth + 1);
  }

  // A widened linear int, scaled at most once by a small constant, plus invariants. It may wrap,
  // but it moves less than 2^63 in all. So if it is an index at both ends, it is one in between.
  bool is_linear_long(const Node* value, bool is_scaled = false, int depth = 0) const {
    if (depth == kMaxExpressionDepth || is_invariant(loop_, value)) return false;
    if (value->is(kConvert)) {
      return value->input(0)->type == Type::kInt && is_linear(value->input(0));
    }
    if (value->is(kShl) || value->is(kMul)) {
      const Node* scale = value->input(1);
      int64_t largest = value->is(kShl) ? kLargestShift : int64_t{1} << kLargestShift;
      return !is_scaled && scale->is(kConstant) && scale->bits > 0 && scale->bits <= largest &&
             is_linear_long(value->input(0), true, depth + 1);
    }
    if (!value->is(kAdd) && !value->is(kSub)) return false;
    bool is_left_invariant = is_invariant(loop_, value->input(0));
    return (is_left_invariant || is_invariant(loop_, value->input(1))) &&
           is_linear_long(value->input(is_left_invariant ? 1 : 0), is_scaled, depth + 1);
  }

  bool is_on_linear_value(const Node& node) const {
    if (!is_integral(node.input(0)->type) || node.condition > kBelow) return false;
    Test test = oriented(loop_, node);
    if (!is_invariant(loop_, test.right)) return false;
    if (test.left->type == Type::kInt) return is_linear(test.left);
    return test.condition == kBelow && is_linear_long(test.left);
  }

  // A test of alignment, on an address that moves by multiples of that alignment.
  bool keeps_its_alignment(const Node& node) const {
    const Node* mask = node.input(1);
    if (node.condition != kNoCommonBits || !mask->is(kConstant) || mask->bits <= 0) return false;
    auto low_bits = std::bit_ceil(static_cast<uint64_t>(mask->bits) + 1) - 1;
    return node.input(0)->type == Type::kLong && is_linear_long(node.input(0)) &&
           (rate_of(loop_, node.input(0)).value_or(1) & low_bits) == 0;
  }

  bool is_decided_by_ends(const Node& guard) const {
    return keeps_its_alignment(guard) ||
           (is_on_linear_value(guard) && is_monotonic(oriented(loop_, guard).condition));
  }

  const Loop& loop_;
  const CountedLoop& counted_;
};

// Puts a branch in front of the loop. Returns a block on the side where the body will run.
Block* add_checking_block(Graph& graph, const Loop& loop, const CountedLoop& counted) {
  Block* before = loop.preheader();
  Block* preheader = graph.new_block();
  enter_loop_from(graph, preheader, loop.header);
  Test is_entered{counted.condition, counted.start(), counted.limit};
  if (counted.tests_next_value) is_entered = {kEqual, counted.start(), counted.start()};
  replace_jump(graph, before, is_entered, kEnteredProbability);

  Block* checking = graph.new_block();
  Block* skipping = graph.new_block();
  graph.add_edge(before, checking);
  graph.add_edge(before, skipping);
  graph.jump(skipping, preheader);
  graph.jump(checking, preheader);
  return checking;
}

// Checks tests at the first and the last iteration, before the loop.
class EndChecker {
 public:
  EndChecker(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph),
        loop_(loop),
        counted_(counted),
        before_(graph, loop, add_checking_block(graph, loop, counted)) {
    find_last_iteration();
  }

  void check(Test test) {
    if (test.condition == kNoCommonBits) {
      return require({kNoCommonBits, value_at(test.left, End::kFirst), test.right});
    }
    bool is_unsigned = test.condition == kBelow;
    if (is_unsigned) require({kGreaterOrEqual, test.right, graph_.constant(test.right->type, 0)});
    for (End end : {End::kFirst, End::kLast}) {
      Node* value = value_at(test.left, end);
      if (!is_unsigned && test.left != counted_.counter) require_int(value);
      require({test.condition, value, widen(test.right)});
    }
  }

 private:
  enum class End : bool { kFirst, kLast };

  Node* widen(Node* value) { return before_.convert(Type::kLong, value); }
  void require(Test test) { before_.require(test, TrapReason::kLoopLimit); }
  void require_int(Node* value) {
    require({kEqual, widen(before_.convert(Type::kInt, value)), value});
  }

  void find_last_iteration() {
    auto [counter, stride, limit, condition, is_ascending, tests_next_value, exit] = counted_;
    Node* first = widen(counted_.start());
    Node* step = widen(stride);
    require({is_ascending ? kGreater : kLess, stride, graph_.int_constant(0)});
    if (condition == kNotEqual) require({is_ascending ? kLess : kGreater, counted_.start(), limit});

    bool is_unit_stride = stride->is_number(1) || stride->is_number(-1);
    last_ = before_.binary(kAdd, widen(limit), counted_.margin());
    if (tests_next_value) last_ = before_.binary(is_ascending ? kMax : kMin, last_, first);
    if (stride->is(kConstant)) {
      repeats_ = before_.binary(kDiv, before_.binary(kSub, last_, first), step);
      if (!is_unit_stride) last_ = after_repeats(first, step);
    }
    // The counter must not wrap around instead of passing the limit.
    if (counted_.is_inclusive() || tests_next_value || !is_unit_stride) {
      require_int(before_.binary(kAdd, last_, step));
    }
  }

  Node* after_repeats(Node* first, Node* step) {
    return before_.binary(kAdd, first, before_.binary(kMul, repeats_, step));
  }

  // As a long.
  Node* value_at(Node* value, End end) {
    if (is_invariant(loop_, value)) return widen(value);
    if (value->is(kPhi)) {
      Node* first = widen(value->input(0));
      if (end == End::kFirst) return first;
      if (value == counted_.counter) return last_;
      return after_repeats(first, widen(stride_of(loop_, value)));
    }
    Node* left = value_at(value->input(0), end);
    if (value->is(kConvert)) {
      require_int(left);
      return left;
    }
    if (value->is(kShl)) {
      return before_.binary(kShl, left, graph_.int_constant(value->input(1)->range.min & 31));
    }
    return before_.binary(value->opcode, left, value_at(value->input(1), end));
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  BeforeLoop before_;
  Node* last_ = nullptr;     // No value of the counter in the body is further on than this.
  Node* repeats_ = nullptr;  // The iterations after the first, if the stride is a constant.
};

bool predicate(Graph& graph, const Loop& loop, const CountedLoop& counted) {
  std::vector<Node*> guards = LinearGuards(loop, counted).find();
  if (guards.empty()) return false;
  EndChecker checker(graph, loop, counted);
  for (Node* guard : guards) {
    checker.check(oriented(loop, *guard));
    guard->block->nodes.erase_at(guard->block->nodes.index_of(guard));
  }
  return true;
}

}  // namespace

bool remove_range_checks(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    if (iterations_per_entry(*loop) < kLeastIterations) continue;
    if (!may_speculate(*loop, TrapReason::kLoopLimit)) continue;
    std::optional<CountedLoop> counted = CountedLoop::of(*loop);
    if (counted) has_changed |= predicate(graph, *loop, *counted);
  }
  if (has_changed) analyze_control_flow(graph);
  return has_changed;
}

}  // namespace bromo::ir
