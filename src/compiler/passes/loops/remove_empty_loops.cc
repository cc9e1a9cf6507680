// Replaces a loop that does nothing but count by the values that its variables end with.
//
//   for (i = 0; i < n; i++) j += k;   =>   trips = max(n, 0); i = trips; j += trips * k;
//
// The variables enter the loop with those values, and its test is made to fail, so that `simplify`
// drops the body. The counter must be sure to pass its limit rather than wrap around.
#include "compiler/passes/loops/loop_entry.h"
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

bool is_sure_to_end(const CountedLoop& counted) {
  if (counted.tests_next_value || !counted.stride->is_constant() || counted.stride->bits == 0) {
    return false;
  }
  if (counted.condition == kNotEqual) return true;
  IntRange limit = counted.limit->range;
  int64_t furthest =
      (counted.is_ascending ? limit.max : limit.min) + counted.margin() + counted.stride->bits;
  return furthest >= INT32_MIN && furthest <= INT32_MAX;
}

// Modulo 2^32, which is all that int variables need.
Node* count_trips(BeforeLoop& before, const CountedLoop& counted) {
  int64_t stride = counted.stride->bits;
  Node* start = before.convert(Type::kLong, counted.start());
  Node* distance = before.binary(kSub, before.convert(Type::kLong, counted.limit), start);
  if (counted.condition != kNotEqual) {
    distance = before.binary(kAdd, distance, counted.margin() + stride);
    distance = before.binary(counted.is_ascending ? kMax : kMin, distance, int64_t{0});
  }
  return before.convert(Type::kInt, before.binary(kDiv, distance, stride));
}

void skip_to_end(Graph& graph, const Loop& loop, const CountedLoop& counted) {
  BeforeLoop before(graph, loop);
  Node* trips = count_trips(before, counted);
  for (Node* phi : loop.header->phis) {
    Node* gain = before.binary(kMul, trips, stride_of(loop, phi));
    phi->inputs.front() = before.binary(kAdd, phi->input(0), gain);
  }
  counted.exit->set_test(constant_test(graph, way_out_of(loop) == 0));
}

}  // namespace

bool remove_empty_loops(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    std::optional<CountedLoop> counted =
        loop->has_inner_loop ? std::nullopt : CountedLoop::of(*loop);
    if (!counted || !only_counts(*loop, *counted) || !is_sure_to_end(*counted)) continue;
    skip_to_end(graph, *loop, *counted);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace bromo::ir
