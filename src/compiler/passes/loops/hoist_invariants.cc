// Moves what is the same in every iteration to just before the loop, inner loops first.
//
// A guard is moved on speculation: if it fails there, the interpreter runs the whole loop, and the
// next compilation leaves that loop's guards alone.
//
// A load or a division is safe only after the tests of its operands, so it does not move if it uses
// a value that a test in the loop has pinned: see pins.h. The phis after a copied loop hide how
// values are related, such as an array and its length, so none moves from a loop that could use one
// of those.
#include <algorithm>

#include "compiler/ir/marks.h"
#include "compiler/passes/loops/loop_entry.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/loops/pins.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/memory.h"
#include "model/object.h"

namespace bromo::ir {
namespace {

using enum Opcode;

// A guard that some iterations skip must be reached in this share of them.
constexpr float kLeastShareForGuards = 0.25F;

bool has_phi_of_copies(const Block* block) {
  return std::ranges::any_of(block->phis,
                             [](const Node* phi) { return phi->bits == kPhiOfCopies; });
}

// By Block::id: whether the block or one that dominates it has such a phi.
std::span<bool> find_blocks_after_copies(const Graph& graph) {
  std::span<bool> is_after = graph.arena().array<bool>(graph.blocks.size());
  for (const Block* block : graph.blocks) {
    is_after[block->id] =
        has_phi_of_copies(block) || (block->dominator != nullptr && is_after[block->dominator->id]);
  }
  return is_after;
}

// A char may be two elements of a string's bytes, so it does not count.
bool is_range_check_of(const Node& load, const Node& guard) {
  const Access& access = load.access;
  if (access.kind != Access::Kind::kElement || access.type == BasicType::kChar) return false;
  const Node* index = guard.input(0);
  const Node* length = guard.input(1);
  if (guard.condition != Condition::kBelow || !length->is(kArrayLength) ||
      length->input(0) != load.base()) {
    return false;
  }
  int64_t skipped = (access.offset - int64_t{Array::data_offset(access.type)}) >> access.scale;
  return load.index() == nullptr ? index->is_number(skipped)
                                 : index == load.index() && skipped == 0;
}

class Hoister {
 public:
  Hoister(Graph& graph, const Loop& loop, bool is_after_copy, Pins& pins)
      : graph_(graph),
        loop_(loop),
        pins_(pins),
        writes_(Writes::of(loop)),
        may_move_guards_(may_speculate(loop, TrapReason::kHoistedCheck)),
        sees_copies_(is_after_copy || std::ranges::any_of(loop.blocks, has_phi_of_copies)) {}

  bool run() {
    bool has_changed = false;
    for (Block* block : loop_.blocks) {
      bool is_worthwhile = block->loop == &loop_ && block->frequency > loop_.preheader()->frequency;
      for (Node* node : block->nodes) {
        if (!is_worthwhile || !is_safe_before_loop(*node)) {
          pins_.pin_operands(*node);
        } else if (!node->is(kLoad) || !writes_.may_change(*node)) {
          move(node);
          has_changed = true;
        } else if (!writes_.is_everything()) {
          // With its first value at hand, `simplify` may keep the place in a phi.
          before_.add(new_load_like(graph_, *node));
          has_changed = true;
        }
      }
      block->nodes.erase_if([&](const Node* node) { return node->block != block; });
    }
    return has_changed;
  }

 private:
  bool is_safe_before_loop(const Node& node) const {
    if (!has_invariant_inputs(loop_, node)) return false;
    if (tests_against_unknown_class(node) && may_rely_on_test(node.input(1))) return false;
    if (node.is(kGuard)) return can_move_guard(node);
    if (node.is(kLoad)) return can_be_reused(node.access) && is_safe_load(node);
    if (!node.has(kGuarded)) return node.has(kPure);
    // The divisor or the object. It can be zero in code that is dead, but not known to be.
    const Node* operand = node.inputs.back();
    return node.has(kPure) && !operand->is_number(0) && !may_rely_on_test(operand);
  }

  bool is_safe_load(const Node& load) const {
    if (may_rely_on_test(load.base())) return false;
    if (last_moved_guard_ != nullptr && is_range_check_of(load, *last_moved_guard_)) return true;
    if (load.index() != nullptr && may_rely_on_test(load.index())) return false;
    return load.access.kind != Access::Kind::kElement || !pins_.is_length_pinned(load.base());
  }

  bool may_rely_on_test(const Node* value) const { return sees_copies_ || pins_.is_pinned(value); }

  bool can_move_guard(const Node& guard) const {
    if (!may_move_guards_ || guard.trap.is_permanent) return false;
    if (runs_in_every_iteration(loop_, guard.block)) return true;
    return guard.block->frequency >= kLeastShareForGuards * loop_.header->frequency &&
           !pins_.is_tested(guard.input(0));
  }

  void move(Node* node) {
    if (node->is(kGuard)) {
      before_.add_guard(node, TrapReason::kHoistedCheck);
      last_moved_guard_ = node;
    } else {
      before_.add(node);
    }
  }

  Graph& graph_;
  const Loop& loop_;
  Pins& pins_;
  BeforeLoop before_{graph_, loop_};
  Writes writes_;
  bool may_move_guards_;
  bool sees_copies_;
  const Node* last_moved_guard_ = nullptr;
};

}  // namespace

bool hoist_invariants(Graph& graph) {
  Pins pins;
  std::span<bool> is_after_copy = find_blocks_after_copies(graph);
  bool has_changed = false;
  for (uint32_t i = graph.loops.size(); i-- > 0;) {
    const Loop& loop = *graph.loops[i];
    pins.start_loop(graph);
    has_changed |= Hoister(graph, loop, is_after_copy[loop.header->id], pins).run();
  }
  return has_changed;
}

}  // namespace bromo::ir
