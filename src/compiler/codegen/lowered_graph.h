// A graph's low-level IR, with the way from nodes to values and back.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/regalloc/lir.h"

namespace bromo {

// Its blocks are numbered as the graph's are.
struct LoweredGraph : lir::Function {
  lir::Value value_of(const ir::Node& node) const { return values_by_node[node.id]; }
  const ir::Node& node_of(lir::Value value) const { return *nodes_by_value[to_number(value)]; }

  // In words below the frame pointer.
  uint32_t frame_slot(uint32_t slot) const { return first_frame_slot + slot; }

  std::vector<lir::Value> values_by_node;
  std::vector<const ir::Node*> nodes_by_value;
  uint32_t first_frame_slot = 0;
  uint32_t outgoing_slots = 0;  // The most arguments that a call passes on the stack.
};

}  // namespace bromo
