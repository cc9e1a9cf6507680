// Finds the objects that never escape: each is only the base of loads, stores and locks, an operand
// of tests, or a value in frame states.
//
// Objects of one class may also meet in a phi, as in `sum = sum.plus(x)`, if none is used by its
// old name afterwards. The phi then counts as an object itself, to which the fields move. So two of
// these nodes that are live at once are never the same object.
//
// One may be stored in a field of another that nothing loads, so a cycle of them can go too.
#pragma once

#include <optional>

#include "compiler/ir/graph.h"

namespace bromo::ir {

// A field or element that is stored to. Any other is always zero.
struct Slot {
  uint32_t offset;
  BasicType type;
  ArenaVector<Block*> storing_blocks;
};

// Shared by the objects that phis connect.
struct Layout {
  // Empty unless the node is an allocation that could be removed.
  static std::optional<Layout> of(const Node& node);

  bool is_box() const;
  // The number of slots, if there is none there.
  uint32_t slot_at(int32_t offset) const;

  Class* cls;
  int32_t length;  // As in VirtualObject.
  ArenaVector<Slot> slots;
  ArenaVector<int32_t> loaded_offsets;
  bool has_phi = false;
  bool escapes = false;
  Layout* merged_into = nullptr;
};

struct LocalObject {
  Node* node;  // An allocation, a box or a phi.
  Layout* layout;
  uint32_t first_slot = 0;  // Among the slots of all objects.
};

struct LocalObjects {
  LocalObject* find(const Node* node) const {
    return node->id < by_node.size() ? by_node[node->id] : nullptr;
  }

  ArenaVector<LocalObject*> all;
  std::span<LocalObject*> by_node;
  uint32_t slot_count = 0;
};

// Whether the user needs a real object as that input.
bool lets_escape(const Node& user, uint32_t position, const Layout& layout);

LocalObjects find_local_objects(Graph& graph);

}  // namespace bromo::ir
