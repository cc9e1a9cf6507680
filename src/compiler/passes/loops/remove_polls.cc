// A loop polls so that the world can stop soon. It need not if it is an innermost loop that ends
// after a bounded time: one that counts over a small range, or steps through an array.
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr int64_t kFewIterations = 10'000;

bool is_derived_from(const Node* value, Node* counter) {
  if (value == counter) return true;
  if (!value->is(kAdd) && !value->is(kSub)) return false;
  const Node* left = value->input(0);
  return value->input(1) == counter || left == counter ||
         (left->is(kAdd) && left->inputs.contains(counter));
}

bool steps_through_array(const Node& node, Node* counter) {
  return has_address(node.opcode) && node.access.kind == Access::Kind::kElement &&
         node.index() != nullptr && is_derived_from(node.index(), counter);
}

bool has_few_iterations(const CountedLoop& counted) {
  IntRange both_ends[] = {counted.counter->input(0)->range, counted.limit->range};
  return counted.condition != Condition::kNotEqual &&
         std::ranges::all_of(both_ends, [](IntRange end) {
           return end.is_within({-kFewIterations, kFewIterations});
         });
}

bool needs_poll(const Loop& loop) {
  std::optional<CountedLoop> counted = loop.has_inner_loop ? std::nullopt : CountedLoop::of(loop);
  if (!counted || !counted->stride->is(kConstant)) return true;
  if (has_few_iterations(*counted)) return false;
  for (const Block* block : loop.blocks) {
    if (!runs_in_every_iteration(loop, block)) continue;
    for (const Node* node : block->nodes) {
      if (steps_through_array(*node, counted->counter)) return false;
    }
  }
  return true;
}

}  // namespace

bool remove_polls(Graph& graph) {
  bool has_changed = false;
  for (const Loop* loop : graph.loops) {
    if (!loop->header->nodes.front()->is(kPoll) || needs_poll(*loop)) continue;
    loop->header->nodes.erase_at(0);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace bromo::ir
