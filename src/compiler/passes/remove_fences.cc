// A volatile store is followed by a fence, which keeps later loads from passing it. That is not
// needed in two cases:
//  - The object is new and has not been published. Stores become visible in order, so whoever comes
//    to see the object sees this store too. Constructors of concurrent structures do this.
//  - Another such store and its fence follow, with no load, call or trap between.
#include <algorithm>
#include <vector>

#include "compiler/ir/marks.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

using enum Opcode;

constexpr size_t kMaxUnpublished = 8;

using Objects = std::vector<const Node*>;

void note_publications(const Node& user, Objects& unpublished) {
  if (user.is(kGuard) || user.is(kBranch) || user.is(kLoadClass)) return;
  for (uint32_t i = 0; i < user.inputs.size(); i++) {
    if (!has_address(user.opcode) || i != user.base_position())
      std::erase(unpublished, user.input(i));
  }
}

bool is_fence_of_store(const Node& node) { return node.is(kFence) && node.bits == kFenceOfStore; }

bool is_followed_by_fence(std::span<Node*> rest) {
  auto next =
      std::ranges::find_if(rest, [](Node* node) { return !node->has(kPure) && !node->is(kStore); });
  return next != rest.end() && (*next)->is(kFence);
}

bool remove_before_publication(Block& block, Objects& unpublished) {
  bool has_changed = false;
  for (uint32_t i = 0; i < block.nodes.size(); i++) {
    Node* node = block.nodes[i];
    note_publications(*node, unpublished);
    if (node->is(kNew) && unpublished.size() < kMaxUnpublished) unpublished.push_back(node);
    if (!node->is(kStore) || !is_fence_of_store(*block.nodes[i + 1])) continue;
    if (std::ranges::count(unpublished, node->base()) == 0) continue;
    node->access.flags &= ~Access::kOrdered;
    block.nodes.erase_at(i + 1);
    has_changed = true;
  }
  return has_changed;
}

// This comes second, so that the fence that it relies on stays.
bool remove_before_other_fence(Block& block) {
  bool has_changed = false;
  for (uint32_t i = block.nodes.size(); i-- > 0;) {
    if (!is_fence_of_store(*block.nodes[i])) continue;
    if (!is_followed_by_fence(block.nodes.span().subspan(i + 1))) continue;
    block.nodes.erase_at(i);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace

bool remove_fences(Graph& graph) {
  bool has_changed = false;
  std::vector<Objects> unpublished_at_end(graph.blocks.size());
  for (Block* block : graph.blocks) {
    Objects& unpublished = unpublished_at_end[block->id];
    if (block->predecessors.size() == 1 && block->phis.empty()) {
      unpublished = unpublished_at_end[block->predecessors.front()->id];
    }
    has_changed |= remove_before_publication(*block, unpublished);
    has_changed |= remove_before_other_fence(*block);
  }
  return has_changed;
}

}  // namespace bromo::ir
