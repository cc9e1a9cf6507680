#include "compiler/codegen/frame_table_builder.h"

#include <algorithm>

namespace bromo {

using Kind = StoredValue::Kind;

FrameTableBuilder::FrameTableBuilder(ir::Graph& graph, const LoweredGraph& lowered,
                                     FrameTables& tables)
    : graph_(graph),
      lowered_(lowered),
      tables_(tables),
      writer_(tables.records),
      first_scope_mark_(graph.new_mark() + 1),
      registers_(lowered, lir::kAtHome) {}

void FrameTableBuilder::add_site(uint32_t offset, uint32_t instruction, ir::FrameState& state,
                                 SiteHeader header) {
  for (const lir::Operand& operand : lowered_.operands_of(instruction)) {
    if (operand.is_state()) registers_[operand.value] = operand.reg;
  }
  tables_.sites.push_back({offset, static_cast<uint32_t>(tables_.records.size())});
  header.scope = scope_of(state);
  writer_.write_header(header);
  write_references(instruction, header.is_trap());
  write_objects(state);
  for (const ir::FrameState* scope = &state; scope != nullptr; scope = scope->caller) {
    for (const ir::Node* value : scope->values) writer_.write_value(locate(value, state));
  }
}

int32_t FrameTableBuilder::scope_of(ir::FrameState& state) {
  if (state.visit_mark < first_scope_mark_) {
    int32_t caller = state.caller == nullptr ? Scope::kNoCaller : scope_of(*state.caller);
    state.visit_mark = graph_.new_mark();
    tables_.scopes.push_back({
        .method = state.method,
        .bci = state.bci,
        .caller = caller,
        .local_count = state.local_count,
        .operand_count = static_cast<uint16_t>(state.stack().size()),
        .lock_count = state.lock_count,
        .is_in_call = state.resume == ir::FrameState::Resume::kAfterCall,
    });
  }
  return static_cast<int32_t>(state.visit_mark - first_scope_mark_);
}

void FrameTableBuilder::write_references(uint32_t instruction, bool is_trap) {
  if (is_trap) {
    writer_.write_number(0);
    writer_.write_number(0);
    return;
  }
  auto live = std::ranges::lower_bound(lowered_.safepoints, instruction, {},
                                       &lir::LiveReferences::instruction);
  BROMO_ASSERT(live != lowered_.safepoints.end() && live->instruction == instruction);
  writer_.write_number(live->registers);
  writer_.write_number(live->slots.size());
  for (uint32_t slot : live->slots) writer_.write_number(lowered_.frame_slot(slot));
}

void FrameTableBuilder::write_objects(const ir::FrameState& state) {
  writer_.write_number(state.objects.size());
  for (const ir::VirtualObject& object : state.objects) {
    writer_.write_number(index_of_address(object.cls));
    writer_.write_number(static_cast<uint32_t>(object.length));
    writer_.write_number(object.fields.size());
    for (const ir::VirtualObject::Field& field : object.fields) {
      writer_.write_number(field.offset);
      writer_.write_number(to_number(field.type));
      writer_.write_value(locate(field.value, state));
    }
  }
}

StoredValue FrameTableBuilder::locate(const ir::Node* node, const ir::FrameState& innermost) {
  if (node == nullptr) return {};
  if (node->is(ir::Opcode::kConstant)) {
    return {Kind::kNumber, ir::is_wide(node->type) ? static_cast<uint64_t>(node->bits)
                                                   : static_cast<uint32_t>(node->bits)};
  }
  if (node->is(ir::Opcode::kObjectConstant)) return {Kind::kRootSlot, index_of_address(node->root)};
  if (node->is(ir::Opcode::kVirtualObject)) {
    auto object = std::ranges::find(innermost.objects, node, &ir::VirtualObject::identity);
    BROMO_CHECK(object != innermost.objects.end());
    return {Kind::kRemovedObject, static_cast<uint64_t>(object - innermost.objects.begin())};
  }
  lir::Value value = lowered_.value_of(*node);
  bool is_reference = node->type == ir::Type::kReference;
  if (registers_[value] != lir::kAtHome) {
    return {is_reference ? Kind::kReferenceRegister : Kind::kRegister, registers_[value]};
  }
  BROMO_ASSERT(lowered_[value].slot != lir::kNoSlot);
  return {is_reference ? Kind::kReferenceSlot : Kind::kSlot,
          lowered_.frame_slot(lowered_[value].slot)};
}

uint32_t FrameTableBuilder::index_of_address(const void* address) {
  std::vector<uint32_t>& addresses = tables_.addresses;
  auto low = static_cast<uint32_t>(address_of(address));
  auto index = static_cast<uint32_t>(std::ranges::find(addresses, low) - addresses.begin());
  if (index == addresses.size()) addresses.push_back(low);
  return index;
}

}  // namespace bromo
