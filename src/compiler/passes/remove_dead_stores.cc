// Drops a store that a later one in its block overwrites before anything could have seen it.
//
//   store v1, counter.total
//   store v2, counter.total      =>     store v2, counter.total
//
// A node with a state counts as seeing everything, since the interpreter may take over there. So
// does a store of a reference: it may publish an object, with what its final fields lead to
// (JLS 17.5).
#include <vector>

#include "compiler/passes/passes.h"
#include "compiler/simplify/memory.h"

namespace bromo::ir {
namespace {

constexpr size_t kMaxLaterStores = 16;

bool is_plain(const Node& node) {
  return (node.is(Opcode::kLoad) || node.is(Opcode::kStore)) &&
         node.access.kind != Access::Kind::kRaw && !node.access.has(Access::kOrdered);
}

// Goes backwards. `later` has the stores whose places nothing reads between here and them.
bool is_overwritten(const Node& node, std::vector<const Node*>& later) {
  if (!is_plain(node)) {
    if (node.state != nullptr || !node.has(kPure)) later.clear();
    return false;
  }
  if (node.is(Opcode::kLoad)) {
    std::erase_if(later, [&](const Node* store) { return may_overlap(*store, node); });
    return false;
  }
  if (std::ranges::any_of(later, [&](const Node* store) { return is_same_place(*store, node); })) {
    return true;
  }
  if (node.access.type == BasicType::kReference && !node.input(0)->is_null()) later.clear();
  if (later.size() < kMaxLaterStores) later.push_back(&node);
  return false;
}

}  // namespace

bool remove_dead_stores(Graph& graph) {
  bool has_changed = false;
  std::vector<const Node*> later;
  for (Block* block : graph.blocks) {
    later.clear();
    for (uint32_t i = block->nodes.size(); i-- > 0;) {
      if (!is_overwritten(*block->nodes[i], later)) continue;
      block->nodes.erase_at(i);
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace bromo::ir
