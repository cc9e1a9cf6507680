#include "compiler/simplify/value_table.h"

#include <utility>

namespace bromo::ir {
namespace {

constexpr size_t kFirstSize = 32;

uint32_t hash_of(const Node& node) {
  constexpr uint32_t kMultiplier = 0x9e3779b1;
  uint32_t hash = to_number(node.opcode);
  for (const Node* input : node.inputs) hash = (hash + input->id) * kMultiplier;
  return hash >> 12;
}

bool are_equal(const Node& a, const Node& b) {
  return a.opcode == b.opcode && a.type == b.type && a.condition == b.condition &&
         a.bits == b.bits && std::ranges::equal(a.inputs, b.inputs);
}

}  // namespace

Node*& ValueTable::slot_for(const Node& node) {
  for (uint32_t index = hash_of(node);; index++) {
    Node*& slot = slots_[index & (slots_.size() - 1)];
    if (slot == nullptr || are_equal(*slot, node)) return slot;
  }
}

void ValueTable::grow() {
  size_t size = std::max(kFirstSize, 4 * slots_.size());
  for (Node* node : std::exchange(slots_, arena_.array<Node*>(size))) {
    if (node != nullptr) slot_for(*node) = node;
  }
}

// Blocks come roughly in the order of the dominator tree, so only the latest equal node is kept.
Node* ValueTable::find_or_add(Node* node) {
  if (2 * count_ >= slots_.size()) grow();
  Node*& slot = slot_for(*node);
  if (slot == nullptr) count_++;
  if (slot == nullptr || !path_.contains(slot->block)) slot = node;
  return slot;
}

}  // namespace bromo::ir
