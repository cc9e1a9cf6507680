// Moves what is the same in every iteration to just before the loop, inner loops first.
//
// A guard is moved on speculation: if it fails there, the interpreter runs the whole loop, and the
// next compilation leaves that loop's guards alone.
//
// A load is safe only after the tests of its operands, and the IR has no edges that say which those
// are. So a test that stays in the loop pins its operands, and no guarded node that uses a pinned
// value, however indirectly, moves past it. The phis after a copied loop hide how values are
// related, such as an array and its length, so no guarded node moves from a loop that could use one
// of those.
#include <utility>

#include "compiler/ir/marks.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/passes.h"
#include "compiler/simplify/memory.h"

namespace bromo::ir {
namespace {

using enum Opcode;

// A guard that some iterations skip must be reached in this share of them.
constexpr float kLeastShareForGuards = 0.25F;

// How far the simplifier looks through arithmetic when it decides a test, with room to spare.
constexpr int kMaxDerivation = 4;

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

class Hoister {
 public:
  Hoister(Graph& graph, const Loop& loop, bool is_after_copy, std::span<const Loop*> pinned,
          std::span<const Loop*> pinned_length)
      : graph_(graph),
        loop_(loop),
        writes_(Writes::of(loop)),
        may_move_guards_(may_speculate(loop, TrapReason::kHoistedCheck)),
        sees_copies_(is_after_copy || std::ranges::any_of(loop.blocks, has_phi_of_copies)),
        pinned_(pinned),
        pinned_length_(pinned_length) {}

  bool run() {
    bool has_changed = false;
    for (Block* block : loop_.blocks) {
      bool is_worthwhile = block->loop == &loop_ && block->frequency > loop_.preheader()->frequency;
      for (Node* node : block->nodes) {
        if (!is_worthwhile || !is_safe_before_loop(*node)) {
          pin_operands(*node);
        } else if (!node->is(kLoad) || !writes_.may_change(*node)) {
          move(node);
          has_changed = true;
        } else if (!writes_.is_everything()) {
          // With its first value at hand, `simplify` may keep the place in a phi.
          graph_.insert_before_end(loop_.preheader(), new_load_like(graph_, *node));
          has_changed = true;
        }
      }
      block->nodes.erase_if([&](const Node* node) { return node->block != block; });
    }
    return has_changed;
  }

 private:
  // A test of an int also decides tests of what arithmetic has made of it, even before the loop.
  bool is_pinned(const Node* value, int depth = kMaxDerivation) const {
    if (pinned_[value->id] == &loop_) return true;
    if (depth == 0 || !value->has(kPure) || !is_integral(value->type)) return false;
    return std::ranges::any_of(value->inputs, [&](const Node* input) {
      return is_integral(input->type) && is_pinned(input, depth - 1);
    });
  }
  bool uses_pinned(const Node& node) const {
    return std::ranges::any_of(node.inputs, [&](const Node* input) { return is_pinned(input); });
  }

  void pin_operands(const Node& node) {
    if (!node.is(kBranch) && !node.is(kGuard) && !node.is(kSwitch)) return;
    for (const Node* operand : node.inputs) {
      if (!operand->is_constant()) pinned_[operand->id] = &loop_;
      if (operand->is(kArrayLength)) pinned_length_[operand->input(0)->id] = &loop_;
      // A test of what was read from an object's class is a test of the object.
      while (operand->is(kLoad) && operand->access.kind == Access::Kind::kRaw) {
        operand = operand->base();
      }
      if (operand->is(kLoadClass)) pinned_[operand->input(0)->id] = &loop_;
    }
  }

  bool is_safe_before_loop(const Node& node) const {
    if (!std::ranges::all_of(node.inputs, [&](Node* each) { return is_invariant(loop_, each); })) {
      return false;
    }
    if (node.is(kGuard)) return can_move_guard(node);
    if (node.has(kGuarded) && (sees_copies_ || uses_pinned(node))) return false;
    if (!node.is(kLoad)) return node.has(kPure);
    if (node.access.kind == Access::Kind::kElement && is_length_pinned(node.base())) return false;
    return can_be_reused(node.access);
  }

  bool is_length_pinned(const Node* array) const {
    return pinned_length_[array->id] == &loop_ ||
           (array->is(kNewArray) && is_pinned(array->input(1)));
  }

  bool can_move_guard(const Node& guard) const {
    if (!may_move_guards_ || guard.trap.is_permanent) return false;
    if (runs_in_every_iteration(loop_, guard.block)) return true;
    return !is_pinned(guard.input(0)) &&
           guard.block->frequency >= kLeastShareForGuards * loop_.header->frequency;
  }

  void move(Node* node) {
    if (uses_pinned(*node)) pinned_[node->id] = &loop_;
    if (node->is(kGuard)) {
      if (entry_state_ == nullptr) entry_state_ = state_at_entry(graph_, loop_);
      node->state = entry_state_;
      node->trap = {TrapReason::kHoistedCheck};
    }
    graph_.insert_before_end(loop_.preheader(), node);
  }

  Graph& graph_;
  const Loop& loop_;
  Writes writes_;
  bool may_move_guards_;
  bool sees_copies_;
  FrameState* entry_state_ = nullptr;
  // By Node::id: the last loop in which the value, or the length of the array, was pinned.
  std::span<const Loop*> pinned_;
  std::span<const Loop*> pinned_length_;
};

}  // namespace

bool hoist_invariants(Graph& graph) {
  ArenaVector<const Loop*> pinned;
  ArenaVector<const Loop*> pinned_length;
  std::span<bool> is_after_copy = find_blocks_after_copies(graph);
  bool has_changed = false;
  for (uint32_t i = graph.loops.size(); i-- > 0;) {
    pinned.resize(graph.arena(), graph.node_count());
    pinned_length.resize(graph.arena(), graph.node_count());
    const Loop& loop = *graph.loops[i];
    has_changed |=
        Hoister(graph, loop, is_after_copy[loop.header->id], pinned.span(), pinned_length.span())
            .run();
  }
  return has_changed;
}

}  // namespace bromo::ir
