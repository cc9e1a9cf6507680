// A loop polls so that the world can stop soon. An innermost counted loop can do with fewer polls:
//
//   If its range is known to be short, it needs none.
//   If it is tight and usually short, a guard in front of it makes sure of that.
//   If it is long, it runs in strips, with a poll after each (strip mining):
//
//     for (; i < n; i++) f(i);   =>   do { for (m = min(n, i + 65536); i < m; i++) f(i); }
//                                     while (i < n && poll());
#include "compiler/ir/control_flow.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;

// How far the counter may move between two polls.
constexpr int32_t kStripLength = 1 << 16;
// With this many iterations, setting up a strip costs nothing to speak of.
constexpr float kManyIterations = 128;
// A loop of more blocks is not unrolled, and its poll costs too little to risk a trap for.
constexpr uint32_t kTightLoop = 2;
// A call may take long, and beside one that is this frequent a poll costs little.
constexpr float kFrequentCall = 0.1F;

bool has_frequent_call(const Loop& loop) {
  return std::ranges::any_of(loop.blocks, [&](const Block* block) {
    return block->frequency >= loop.header->frequency * kFrequentCall &&
           std::ranges::any_of(block->nodes, [](const Node* node) { return node->has(kCalls); });
  });
}

class PollRemover {
 public:
  PollRemover(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph), loop_(loop), counted_(counted) {
    if (!counted.is_ascending) std::swap(low_, high_);
  }

  bool run() {
    bool may_wrap = !counted_.limit->range.is_within(safe_limits());
    if (may_wrap && !may_speculate(loop_, TrapReason::kLoopLimit)) return false;
    bool is_short = is_known_to_be_short();
    bool may_guess = may_speculate(loop_, TrapReason::kManyIterations);
    bool is_mined = !is_short && can_be_mined() &&
                    (!may_guess || iterations_per_entry(loop_) >= kManyIterations);
    if (!is_short && !is_mined && (!may_guess || loop_.blocks.size() > kTightLoop)) return false;

    if (may_wrap) require_safe_limit();
    if (is_mined) mine_strips();
    if (!is_short && !is_mined) require_short();
    loop_.header->nodes.erase_at(0);
    return true;
  }

 private:
  bool counts_until_equal() const { return counted_.condition == Condition::kNotEqual; }

  // With any other, the counter could wrap around instead of passing it, and the loop never end.
  IntRange safe_limits() const {
    int64_t overshoot = std::abs(counted_.stride->bits) - (counted_.is_inclusive() ? 0 : 1);
    if (counted_.is_ascending) return {INT32_MIN, static_cast<int32_t>(INT32_MAX - overshoot)};
    return {static_cast<int32_t>(INT32_MIN + overshoot), INT32_MAX};
  }

  void require_safe_limit() {
    auto [least, most] = safe_limits();
    Test is_safe =
        counted_.is_ascending
            ? Test{Condition::kLessOrEqual, counted_.limit, graph_.int_constant(most)}
            : Test{Condition::kGreaterOrEqual, counted_.limit, graph_.int_constant(least)};
    before_.require(is_safe, TrapReason::kLoopLimit);
  }

  bool is_known_to_be_short() const {
    return !counts_until_equal() && int64_t{high_->range.max} - low_->range.min <= kStripLength;
  }

  void require_short() {
    Node* high = before_.convert(Type::kLong, high_);
    Node* distance = before_.binary(kSub, high, before_.convert(Type::kLong, low_));
    Test is_short{counts_until_equal() ? Condition::kBelow : Condition::kLess, distance,
                  graph_.long_constant(kStripLength)};
    before_.require(is_short, TrapReason::kManyIterations);
  }

  // Each new strip runs the header again with the same values.
  bool can_be_mined() const {
    std::span<Node*> header = loop_.header->nodes.span();
    auto can_repeat = [](const Node* node) {
      return node->has(kPure) || node->is(kGuard) ||
             (node->is(kLoad) && !node->access.has(Access::kOrdered));
    };
    return counted_.exit == header.back() && !counted_.tests_next_value && !counts_until_equal() &&
           std::ranges::all_of(header.subspan(1, header.size() - 2), can_repeat);
  }

  // The nearer of the limit and the end of the strip, without wrapping around.
  Node* add_strip_limit(Block* outer) {
    Opcode nearer = counted_.is_ascending ? kMin : kMax;
    int32_t length = counted_.is_ascending ? kStripLength : -kStripLength;
    int32_t last_start = (counted_.is_ascending ? INT32_MAX : INT32_MIN) - length;
    BeforeLoop strip(graph_, loop_, outer);
    Node* start = strip.binary(nearer, counted_.start(), last_start);
    return strip.binary(nearer, strip.binary(kAdd, start, length), counted_.limit);
  }

  void mine_strips() {
    Block* outer = add_outer_header(graph_, loop_);
    Node* strip_limit = add_strip_limit(outer);
    for (Node*& input : counted_.exit->inputs) {
      if (input == counted_.limit) input = strip_limit;
    }

    Block*& way_out = loop_.header->successors[way_out_of(loop_)];
    Block* after_strip = graph_.new_block();
    Block* after_loop = std::exchange(way_out, after_strip);
    Block* again = graph_.new_block();
    after_strip->predecessors.push_back(graph_.arena(), loop_.header);
    Test has_more{counted_.condition, counted_.counter, counted_.limit};
    graph_.append(after_strip, graph_.new_test(kBranch, Type::kVoid, has_more))->probability =
        kAnotherStripProbability;
    after_loop->predecessors.clear();
    graph_.add_edge(after_strip, again);
    graph_.add_edge(after_strip, after_loop);
    graph_.append(again, graph_.clone(*loop_.header->nodes.front()));
    graph_.jump(again, outer);
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  BeforeLoop before_{graph_, loop_};
  Node* low_ = counted_.start();
  Node* high_ = counted_.limit;
};

}  // namespace

bool remove_polls(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    if (loop->has_inner_loop || !loop->header->nodes.front()->is(kPoll)) continue;
    std::optional<CountedLoop> counted = CountedLoop::of(*loop);
    if (!counted || !counted->stride->is(kConstant) || counted->stride->is_number(0)) continue;
    if (has_frequent_call(*loop)) continue;
    has_changed |= PollRemover(graph, *loop, *counted).run();
  }
  if (has_changed) analyze_control_flow(graph);
  return has_changed;
}

}  // namespace bromo::ir
