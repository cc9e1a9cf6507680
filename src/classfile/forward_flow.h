// Forward dataflow over the blocks of a verified method, to a fixed point. A State describes a
// frame at one point, and has these members:
//
//   static State on_entry(const MethodShape&);
//   void execute(const ClassShape&, Instruction);
//   State in_handler() const;   // The same locals, with only an exception on the stack.
//   bool merge(const State&);   // Says whether it changed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "classfile/basic_blocks.h"

namespace bromo {

template <typename State>
class ForwardFlow {
 public:
  // The state at the start of each block; empty for one that is never reached.
  static std::vector<std::optional<State>> solve(const ClassShape& shape, const MethodShape& method,
                                                 const BytecodeBlocks& blocks) {
    ForwardFlow flow(shape, blocks);
    flow.flow_into(0, State::on_entry(method));
    while (!flow.pending_.empty()) flow.run_earliest_pending();
    return std::move(flow.at_start_);
  }

 private:
  ForwardFlow(const ClassShape& shape, const BytecodeBlocks& blocks)
      : shape_(shape), blocks_(blocks), at_start_(blocks.size()), is_pending_(blocks.size()) {}

  void flow_into(uint32_t block, const State& incoming) {
    std::optional<State>& state = at_start_[block];
    if (state && !state->merge(incoming)) return;
    if (!state) state = incoming;
    if (!is_pending_[block]) pending_.push(block);
    is_pending_[block] = true;
  }

  void run_earliest_pending() {
    uint32_t block = pending_.top();
    pending_.pop();
    is_pending_[block] = false;
    if (const std::optional<State>& start = at_start_[block]) flow_through(blocks_[block], *start);
  }

  void flow_through(const BytecodeBlock& block, State state) {
    bool locals_changed = true;
    for (Instruction instruction : blocks_.instructions(block)) {
      if (locals_changed) {
        for (uint32_t handler : block.handlers) {
          flow_into(blocks_.index_of_handler(handler), state.in_handler());
        }
      }
      state.execute(shape_, instruction);
      locals_changed = instruction.is_store();
    }
    for (uint32_t successor : block.successors) flow_into(successor, state);
  }

  const ClassShape& shape_;
  const BytecodeBlocks& blocks_;
  std::vector<std::optional<State>> at_start_;
  // Earliest first, which settles most blocks before they are run.
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> pending_;
  std::vector<bool> is_pending_;
};

}  // namespace bromo
