// What the loop passes need to know about a loop.
#pragma once

#include <algorithm>
#include <optional>

#include "compiler/ir/graph.h"

namespace bromo::ir {

inline bool is_invariant(const Loop& loop, const Node* node) { return !loop.contains(node->block); }
inline bool has_invariant_inputs(const Loop& loop, const Node& node) {
  return std::ranges::all_of(node.inputs, [&](Node* input) { return is_invariant(loop, input); });
}
bool runs_in_every_iteration(const Loop& loop, const Block* block);
inline float iterations_per_entry(const Loop& loop) {
  return loop.header->frequency / loop.preheader()->frequency;
}

// Such a test reads the class, and only an earlier test may say that there is one to read.
inline bool tests_against_unknown_class(const Node& node) {
  return has_test(node.opcode) && is_type_test(node.condition) && !node.input(1)->is_constant();
}

// The test that must hold for control to stay in the loop.
std::optional<Test> test_to_stay(const Loop& loop, const Node& node);

// Of a loop whose header ends with its exit test: which of the header's successors leaves it.
inline uint32_t way_out_of(const Loop& loop) {
  return loop.contains(loop.header->successors[0]) ? 1 : 0;
}
// A test of constants. Given to a branch, it has `simplify` drop the other side.
inline Test constant_test(Graph& graph, bool holds) {
  return {Condition::kEqual, graph.int_constant(holds), graph.int_constant(1)};
}

// What an int phi of the header gains in each iteration, if that is invariant. Otherwise null.
Node* stride_of(const Loop& loop, const Node* phi);

// How far an int moves in each iteration, if that is a small constant.
std::optional<int64_t> step_of(const Loop& loop, const Node* value, int depth = 0);

// The same for a part of an address, which may be widened and scaled, as long as it does not wrap.
// One that is absent does not move.
std::optional<int64_t> rate_of(const Loop& loop, const Node* value, int depth = 0);

// A loop that goes on only while `counter`, or its next value, compares so with `limit`.
struct CountedLoop {
  static std::optional<CountedLoop> of(const Loop& loop);

  Node* start() const { return counter->input(0); }
  // Whether the limit itself passes the test.
  bool is_inclusive() const {
    return condition == Condition::kLessOrEqual || condition == Condition::kGreaterOrEqual;
  }
  // From the limit to the last value that passes the test.
  int64_t margin() const {
    if (is_inclusive()) return 0;
    return is_ascending ? -1 : 1;
  }
  // Whether the counter has passed the test when `node` runs.
  bool protects(const Node& node) const;

  Node* counter;
  Node* stride;
  Node* limit;
  Condition condition;  // A signed ordering, or kNotEqual with a stride of 1 or -1.
  bool is_ascending;
  bool tests_next_value;
  Node* exit;  // The branch or guard.
};

}  // namespace bromo::ir
