#include "compiler/regalloc/register_file.h"

namespace bromo::lir {
namespace {

constexpr int kLongestChain = 6;

}  // namespace

Preferences::Preferences(const Function& function)
    : hints_(function, kAtHome), flows_into_(function, Value::kNone) {
  for (uint32_t index = 0; index < function.values.size(); index++) {
    hints_[Value{index}] = function.values[index].hint;
  }
  for (uint32_t instruction = 0; instruction < function.instructions.size(); instruction++) {
    std::span<const Operand> operands = function.operands_of(instruction);
    if (operands.size() < 2 || operands[0].role != Role::kResult) continue;
    const Operand& first_input = operands[1];
    if (first_input.role == Role::kRegister && first_input.is_last_use()) {
      flows_into_[first_input.value] = operands[0].value;
    }
  }
  for (const Block& block : function.blocks) {
    for (const Phi& phi : block.phis) {
      for (uint32_t i = 0; i < block.predecessors.size(); i++) {
        Value input = function.phi_inputs[phi.first_input + i];
        if (input != phi.result) flows_into_[input] = phi.result;
      }
    }
  }
}

Register Preferences::favourite(Value value, RegisterSet candidates) const {
  for (int step = 0; step < kLongestChain && value != Value::kNone; step++) {
    if ((set_of(hints_[value]) & candidates) != 0) return hints_[value];
    value = flows_into_[value];
  }
  return kAtHome;
}

void Preferences::note_assignment(Value value, Register reg) {
  if (hints_[value] == kAtHome) hints_[value] = reg;
  Value next = flows_into_[value];
  if (next != Value::kNone && hints_[next] == kAtHome && favourite(next, ~0U) == kAtHome) {
    hints_[next] = reg;
  }
}

}  // namespace bromo::lir
