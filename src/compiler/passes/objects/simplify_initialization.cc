// Makes the first stores into a new object cheaper. Its fields are zero already, and until the next
// safepoint the collector has not seen it, so it needs to hear of no store into it.
#include <bit>

#include "compiler/passes/passes.h"
#include "compiler/simplify/types.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

// A larger object may be born in the old generation.
constexpr size_t kMaxFreshSize = 4 * kKB;

struct Fresh {
  Node* object = nullptr;
  uint64_t written = 0;  // Bit i stands for the offsets that leave i when divided by 64.
};

bool is_small(const Node& allocation) {
  if (allocation.is(Opcode::kNew)) return allocation.input(0)->cls->instance_size <= kMaxFreshSize;
  int32_t length = allocation.input(1)->range.max;
  return length >= 0 && Array::size_for(allocation.access.type, length) <= kMaxFreshSize;
}

// Says whether the node is a store that changes nothing.
bool visit(Node* node, Fresh& fresh) {
  if (node->state != nullptr && !node->is(Opcode::kGuard)) {
    fresh = {is_allocation(node) && is_small(*node) ? node : nullptr};
    return false;
  }
  if (!node->has(kWrites) || fresh.object == nullptr) return false;
  bool is_own_store = node->is(Opcode::kStore) && node->base() == fresh.object &&
                      node->access.kind != Access::Kind::kRaw;
  if (is_own_store) node->access.flags |= Access::kNoBarrier;
  if (!is_own_store || node->index() != nullptr) {
    fresh.written = ~uint64_t{0};
    return false;
  }
  uint64_t bit = std::rotl(uint64_t{1}, node->access.offset);
  if (node->input(0)->is_number(0) && (fresh.written & bit) == 0) return true;
  fresh.written |= bit;
  return false;
}

}  // namespace

bool simplify_initialization(Graph& graph) {
  std::span<Fresh> at_end = graph.arena().array<Fresh>(graph.blocks.size());
  for (Block* block : graph.blocks) {
    Fresh& fresh = at_end[block->id];
    if (block->predecessors.size() == 1) fresh = at_end[block->predecessors.front()->id];
    uint32_t kept = 0;
    for (Node* node : block->nodes) {
      if (!visit(node, fresh)) block->nodes[kept++] = node;
    }
    block->nodes.truncate(kept);
  }
  return true;
}

}  // namespace bromo::ir
