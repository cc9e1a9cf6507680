// A value keeps its slot for as long as it lives. In SSA form, visiting definitions in dominance
// order and taking any free slot needs no more slots than there are values live at once.
// Paper: Hack, Grund and Goos, "Register Allocation for Programs in SSA-Form" (2006).
#include "compiler/regalloc/stack_slots.h"

#include <algorithm>

namespace bromo::lir {
namespace {

class SlotAssigner {
 public:
  SlotAssigner(Function& function, std::span<const StaleSlot> stale_slots)
      : function_(function),
        stale_slots_(stale_slots),
        is_assigned_(function, 0),
        phi_using_(function, Value::kNone),
        liked_slot_(function, kNoSlot) {
    for (const Block& block : function.blocks) {
      for (const Phi& phi : block.phis) {
        for (uint32_t i = 0; i < block.predecessors.size(); i++) {
          phi_using_[function.phi_inputs[phi.first_input + i]] = phi.result;
        }
      }
    }
  }

  void visit_block(const Block& block, const BlockUses& uses) {
    std::ranges::fill(owners_, Value::kNone);
    for (const NextUse& use : uses.live_in) {
      if (is_assigned_[use.value] != 0) owners_[function_[use.value].slot] = use.value;
    }
    for (const NextUse& use : uses.live_in) {
      if (is_assigned_[use.value] == 0) assign(use.value);  // A phi.
    }
    for (uint32_t instruction = block.begin; instruction < block.end; instruction++) {
      visit_instruction(instruction);
    }
  }

  uint32_t slot_count() const { return static_cast<uint32_t>(owners_.size()); }

 private:
  void visit_instruction(uint32_t instruction) {
    std::span<const Operand> operands = function_.operands_of(instruction);
    if (function_.instructions[instruction].is_safepoint) {
      for (const Operand& operand : operands) release_if_last_use(operand);
      for (const Operand& operand : operands) {
        if (!operand.is_late() || is_assigned_[operand.value] == 0) continue;
        owners_[function_[operand.value].slot] = operand.value;
      }
      list_references(instruction);
    }
    for (const Operand& operand : operands) release_if_last_use(operand);
    for (const Operand& operand : operands) {
      if (operand.role == Role::kResult) assign(operand.value);
    }
  }

  void release_if_last_use(const Operand& operand) {
    if (operand.is_use() && operand.is_last_use() && is_assigned_[operand.value] != 0) {
      owners_[function_[operand.value].slot] = Value::kNone;
    }
  }

  // Sharing a slot with a phi saves a copy from memory to memory.
  void assign(Value value) {
    if (function_[value].slot == kNoSlot) return;
    Value phi = phi_using_[value];
    uint32_t slot = liked_slot_[value];
    if (!is_free(slot) && phi != Value::kNone) slot = liked_slot_[phi];
    if (!is_free(slot)) {
      slot = static_cast<uint32_t>(std::ranges::find(owners_, Value::kNone) - owners_.begin());
    }
    if (slot == owners_.size()) owners_.emplace_back();
    owners_[slot] = value;
    function_[value].slot = slot;
    is_assigned_[value] = 1;
    liked_slot_[value] = slot;
    if (phi != Value::kNone && liked_slot_[phi] == kNoSlot) liked_slot_[phi] = slot;
  }

  bool is_free(uint32_t slot) const { return slot != kNoSlot && owners_[slot] == Value::kNone; }

  void list_references(uint32_t instruction) {
    ArenaVector<uint32_t> slots;
    slots.reserve(*function_.arena, owners_.size());
    for (uint32_t slot = 0; slot < owners_.size(); slot++) {
      Value owner = owners_[slot];
      if (owner != Value::kNone && function_[owner].is_reference) {
        slots.push_back(*function_.arena, slot);
      }
    }
    for (; !stale_slots_.empty() && stale_slots_[0].instruction == instruction;
         stale_slots_ = stale_slots_.subspan(1)) {
      slots.erase_if([&](uint32_t slot) { return slot == function_[stale_slots_[0].value].slot; });
    }
    function_.safepoints[next_safepoint_++].slots = slots.span();
  }

  Function& function_;
  std::span<const StaleSlot> stale_slots_;
  ValueMap<uint8_t> is_assigned_;
  ValueMap<Value> phi_using_;
  ValueMap<uint32_t> liked_slot_;
  std::vector<Value> owners_;  // By slot.
  size_t next_safepoint_ = 0;
};

}  // namespace

void assign_stack_slots(Function& function, std::span<const BlockUses> uses,
                        std::span<const StaleSlot> stale_slots) {
  SlotAssigner assigner(function, stale_slots);
  for (BlockIndex index = 0; index < function.blocks.size(); index++) {
    assigner.visit_block(function.blocks[index], uses[index]);
  }
  function.slot_count = assigner.slot_count();
}

}  // namespace bromo::lir
