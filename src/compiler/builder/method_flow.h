// The order in which the builder parses a method's blocks, and what it must know beforehand.
//
// The IR must be reducible, but bytecode need not be, and on-stack replacement enters in the middle
// of loops. So a block is parsed once for each set of enclosing loops that were entered from the
// side and whose headers have not been passed since. Each such time is a Visit. Most methods have
// one per block.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "classfile/local_liveness.h"
#include "compiler/builder/loop_nest.h"
#include "model/class.h"

namespace bromo::ir {

class MethodFlow {
 public:
  struct Visit {
    uint32_t block;
    uint32_t next_of_block;  // Another visit of the same block.
    uint64_t side_entries;   // Bit i stands for the enclosing loop at depth i + 1.
  };

  MethodFlow(const Method& method, Bci entry, Arena& arena);

  // False if untangling the loops would take too many copies.
  bool is_usable() const { return !order_.empty(); }
  // Whether there is anything in the method for a profile to count.
  bool has_choices() const { return has_choices_; }

  // Indices of visits, in reverse postorder.
  std::span<const uint32_t> order() const { return order_.span(); }
  const Visit& visit(uint32_t index) const { return visits_[index]; }
  // The visit that an edge to `block` leads to.
  uint32_t follow(uint32_t from_visit, uint32_t block) const;
  // Whether a visit is part of an iteration that starts at `header`, which has no side entries.
  bool is_in_loop_of(uint32_t visit, uint32_t header) const;
  uint32_t size_of_loop(uint32_t loop) const;  // In bytes.
  const SlotSet& locals_assigned_in(uint32_t loop) const { return assigned_[loop]; }

  // How many `monitorenter`s are in force at the start of `block`, if all paths agree.
  std::optional<int> monitor_depth_at(uint32_t block) const;

  const BytecodeBlocks blocks;
  const LocalLiveness liveness;
  const LoopNest loops;

 private:
  static constexpr uint32_t kNone = LoopNest::kNone;

  uint64_t side_entries_after(const Visit& from, uint32_t block) const;
  uint32_t find(uint32_t block, uint64_t side_entries) const;
  void order_visits(uint32_t entry, Arena& arena);
  void scan_instructions();

  const MethodShape& shape_;
  ArenaVector<Visit> visits_;
  ArenaVector<uint32_t> order_;
  std::span<uint32_t> first_visit_;  // By block.
  std::vector<SlotSet> assigned_;    // By loop.
  bool has_choices_ = false;
};

}  // namespace bromo::ir
