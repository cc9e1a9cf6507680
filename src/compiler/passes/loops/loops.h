// What the loop passes need to know about a loop.
#pragma once

#include <optional>

#include "compiler/ir/graph.h"

namespace bromo::ir {

inline bool is_invariant(const Loop& loop, const Node* node) { return !loop.contains(node->block); }
bool runs_in_every_iteration(const Loop& loop, const Block* block);
inline float iterations_per_entry(const Loop& loop) {
  return loop.header->frequency / loop.preheader()->frequency;
}

// The test that must hold for control to stay in the loop.
std::optional<Test> test_to_stay(const Loop& loop, const Node& node);

// Whether a check that was moved in front of the loop has not failed there before.
bool may_speculate(const Loop& loop, TrapReason reason);
// The interpreter's state just before the loop. It comes from the poll that starts the header.
FrameState* state_at_entry(Graph& graph, const Loop& loop);

// Ends `preheader` with a jump to `header`, and makes it that loop's way in.
void enter_loop_from(Graph& graph, Block* preheader, Block* header);

// Puts the header of an outer loop in front of the loop, for running that in strips. Each of its
// phis goes on from the loop's own, by an edge that the caller is to add.
Block* add_outer_header(Graph& graph, const Loop& loop);
inline constexpr float kAnotherStripProbability = 0.005F;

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
