// Writes the frame tables, from the graph's states and the places that allocation gave to values.
#pragma once

#include <cstdint>
#include <vector>

#include "code/frame_tables.h"
#include "compiler/codegen/lowered_graph.h"

namespace bromo {

class FrameTableBuilder {
 public:
  FrameTableBuilder(ir::Graph& graph, const LoweredGraph& lowered, FrameTables& tables);

  // Sites are added in the order of their offsets. `header.scope` is filled in here.
  void add_site(uint32_t offset, uint32_t instruction, ir::FrameState& state, SiteHeader header);

 private:
  int32_t scope_of(ir::FrameState& state);
  void write_references(uint32_t instruction, bool is_trap);
  void write_objects(const ir::FrameState& state);
  StoredValue locate(const ir::Node* node, const ir::FrameState& innermost);
  uint32_t index_of_address(const void* address);

  ir::Graph& graph_;
  const LoweredGraph& lowered_;
  FrameTables& tables_;
  SiteWriter writer_;
  uint32_t first_scope_mark_;  // A state that has a scope is marked with this plus its index.
  lir::ValueMap<lir::Register> registers_;  // At the site in hand.
};

}  // namespace bromo
