#include "classfile/slot_types.h"

#include <algorithm>
#include <array>

#include "classfile/descriptor.h"
#include "classfile/forward_flow.h"
#include "classfile/primitives.h"

namespace bromo {
namespace {

// For a letter of an opcode's stack effect.
BasicType type_of_letter(char letter) {
  return letter == 'A' ? BasicType::kReference : basic_type_of(letter);
}

}  // namespace

SlotTypes SlotTypes::unset(const MethodShape& method) {
  SlotTypes slots;
  slots.local_count_ = method.max_locals;
  slots.types_.assign(method.max_locals, BasicType::kVoid);
  return slots;
}

SlotTypes SlotTypes::on_entry(const MethodShape& method) {
  SlotTypes slots = unset(method);
  uint32_t local = 0;
  if (!method.flags.is_static()) slots.store(local++, BasicType::kReference);
  for (Parameters parameters(method.descriptor.view()); parameters.has_next();) {
    BasicType type = computational_type(basic_type_of(parameters.next()[0]));
    slots.store(local, type);
    local += slot_count(type);
  }
  return slots;
}

void SlotTypes::execute(const ClassShape& shape, Instruction instruction) {
  const Stack& stack = instruction.info().stack;
  if (stack.is_shuffle()) return shuffle(stack);
  if (instruction.is_store()) store(instruction.local(), type_of_letter(stack.inputs()[0]));
  pop(instruction.stack_effect(shape).popped);
  if (stack.is_fixed()) {
    for (char letter : stack.outputs()) push(type_of_letter(letter));
  } else if (instruction.op() == Op::kMultianewarray) {
    push(BasicType::kReference);
  } else {
    push(computational_type(instruction.result_type(shape)));
  }
}

SlotTypes SlotTypes::in_handler() const {
  SlotTypes slots = *this;
  slots.types_.resize(local_count_);
  slots.push(BasicType::kReference);
  return slots;
}

bool SlotTypes::merge(const SlotTypes& other) {
  bool changed = false;
  for (uint32_t slot = 0; slot < std::min(size(), other.size()); slot++) {
    if (!holds_value(slot) || types_[slot] == other[slot]) continue;
    types_[slot] = BasicType::kVoid;
    changed = true;
  }
  return changed;
}

// Writing either half of a long or double destroys it.
void SlotTypes::store(uint32_t local, BasicType type) {
  if (local > 0 && slot_count(types_[local - 1]) == 2) types_[local - 1] = BasicType::kVoid;
  if (slot_count(type) == 2) types_[local + 1] = BasicType::kVoid;
  types_[local] = type;
}

void SlotTypes::push(BasicType type) {
  if (type != BasicType::kVoid) types_.push_back(type);
  if (slot_count(type) == 2) types_.push_back(BasicType::kVoid);
}

// Generated code that skips verification may take more than there is.
void SlotTypes::pop(int slots) {
  types_.resize(size() - std::min<uint32_t>(slots, size() - local_count_));
}

void SlotTypes::shuffle(const Stack& stack) {
  std::array<BasicType, 4> inputs;
  inputs.fill(BasicType::kVoid);
  for (int i = stack.input_slots(); i > 0 && size() > local_count_; i--) {
    inputs[i - 1] = types_.back();
    pop(1);
  }
  for (char digit : stack.outputs()) types_.push_back(inputs[digit - '0']);
}

SlotTypeFlow::SlotTypeFlow(const ClassShape& shape, const MethodShape& method,
                           const BytecodeBlocks& blocks)
    : shape_(shape),
      method_(method),
      blocks_(blocks),
      at_start_(ForwardFlow<SlotTypes>::solve(shape, method, blocks)) {}

SlotTypes SlotTypeFlow::before(Bci bci) const {
  uint32_t block = blocks_.index_at(bci);
  const std::optional<SlotTypes>& start = at_start_[block];
  if (!start) return SlotTypes::unset(method_);
  SlotTypes slots = *start;
  for (Instruction each : Instructions(method_.code.span(), blocks_[block].start, bci)) {
    slots.execute(shape_, each);
  }
  return slots;
}

SlotTypes slot_types(const ClassShape& shape, const MethodShape& method, Bci bci) {
  BytecodeBlocks blocks(method);
  return SlotTypeFlow(shape, method, blocks).before(bci);
}

}  // namespace bromo
