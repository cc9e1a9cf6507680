// Replaces a loop that does nothing but count by the values that its variables end with.
//
//   for (i = 0; i < n; i++) j += k;   =>   trips = max(n, 0); i = trips; j += trips * k;
//
// The variables enter the loop with those values, and its test is made to fail, so that `simplify`
// drops the body. The counter must be sure to pass its limit rather than wrap around.
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;
using enum Condition;

bool only_counts(const Loop& loop, const CountedLoop& counted) {
  auto is_idle = [&](const Node* node) {
    return node == counted.exit || node->has(kPure) || node->is(kPoll) || node->is(kJump);
  };
  auto is_linear = [&](const Node* phi) { return stride_of(loop, phi) != nullptr; };
  return counted.exit == loop.header->last() && std::ranges::all_of(loop.header->phis, is_linear) &&
         std::ranges::all_of(loop.blocks, [&](const Block* block) {
           return std::ranges::all_of(block->nodes, is_idle);
         });
}

// From the limit to the last value that passes the test.
int64_t margin_of(const CountedLoop& counted) {
  if (counted.condition == kLess) return -1;
  return counted.condition == kGreater ? 1 : 0;
}

bool is_sure_to_end(const CountedLoop& counted) {
  if (counted.tests_next_value || !counted.stride->is_constant() || counted.stride->bits == 0) {
    return false;
  }
  if (counted.condition == kNotEqual) return true;
  IntRange limit = counted.limit->range;
  int64_t furthest =
      (counted.is_ascending ? limit.max : limit.min) + margin_of(counted) + counted.stride->bits;
  return furthest >= INT32_MIN && furthest <= INT32_MAX;
}

class Remover {
 public:
  Remover(Graph& graph, const Loop& loop, const CountedLoop& counted)
      : graph_(graph), loop_(loop), counted_(counted) {}

  void run() {
    Node* trips = count_trips();
    for (Node* phi : loop_.header->phis) {
      Node* gain = add(kMul, Type::kInt, {trips, stride_of(loop_, phi)});
      phi->inputs.front() = add(kAdd, Type::kInt, {phi->input(0), gain});
    }
    bool leaves_if_true = !loop_.contains(loop_.header->successors[0]);
    counted_.exit->set_test({kEqual, graph_.int_constant(leaves_if_true), graph_.int_constant(1)});
  }

 private:
  Node* add(Opcode opcode, Type type, std::initializer_list<Node*> inputs) {
    return graph_.insert_before_end(loop_.preheader(), graph_.new_node(opcode, type, inputs));
  }

  // Modulo 2^32, which is all that int variables need.
  Node* count_trips() {
    int64_t stride = counted_.stride->bits;
    Node* start = add(kConvert, Type::kLong, {counted_.counter->input(0)});
    Node* distance = add(kSub, Type::kLong, {add(kConvert, Type::kLong, {counted_.limit}), start});
    if (counted_.condition != kNotEqual) {
      Node* beyond = graph_.long_constant(margin_of(counted_) + stride);
      distance = add(counted_.is_ascending ? kMax : kMin, Type::kLong,
                     {add(kAdd, Type::kLong, {distance, beyond}), graph_.long_constant(0)});
    }
    Node* trips = add(kDiv, Type::kLong, {distance, graph_.long_constant(stride)});
    return add(kConvert, Type::kInt, {trips});
  }

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
};

}  // namespace

bool remove_empty_loops(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    std::optional<CountedLoop> counted =
        loop->has_inner_loop ? std::nullopt : CountedLoop::of(*loop);
    if (!counted || !only_counts(*loop, *counted) || !is_sure_to_end(*counted)) continue;
    Remover(graph, *loop, *counted).run();
    has_changed = true;
  }
  return has_changed;
}

}  // namespace bromo::ir
