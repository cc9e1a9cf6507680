#include "classfile/instruction.h"

#include "classfile/descriptor.h"
#include "classfile/shape.h"

namespace bromo {
namespace {

// The bytes of a switch's operands that precede its cases, and the bytes of each case.
constexpr uint32_t kTableHeader = 12, kTableCase = 4;
constexpr uint32_t kLookupHeader = 8, kLookupCase = 8;

uint32_t wide_length(Op op) { return op == Op::kIinc ? 6 : 4; }

bool can_be_wide(uint8_t opcode) {
  if (opcode >= kOpcodeCount) return false;
  Operands operands = kOpcodes[opcode].operands;
  return operands == Operands::kLocal || operands == Operands::kLocalAndByte;
}

// As the operands claim it, which may be absurd; 0 if they cannot be read or make no sense.
int64_t claimed_switch_length(std::span<const uint8_t> code, uint32_t position) {
  bool is_table = static_cast<Op>(code[position]) == Op::kTableswitch;
  uint32_t table = align_up(position + 1, 4);
  uint32_t cases = table + (is_table ? kTableHeader : kLookupHeader);
  if (cases > code.size()) return 0;
  int64_t count = read_s4(&code[table + 4]);
  if (is_table) count = read_s4(&code[table + 8]) - count + 1;
  if (count < (is_table ? 1 : 0)) return 0;
  return cases - position + count * (is_table ? kTableCase : kLookupCase);
}

BasicType constant_type(const ClassShape& shape, CpIndex index) {
  switch (shape.tag_at(index)) {
    case CpTag::kInteger:
      return BasicType::kInt;
    case CpTag::kFloat:
      return BasicType::kFloat;
    case CpTag::kLong:
      return BasicType::kLong;
    case CpTag::kDouble:
      return BasicType::kDouble;
    case CpTag::kDynamic:
      return basic_type_of(shape.dynamic_at(index).descriptor[0]);
    default:
      return BasicType::kReference;
  }
}

}  // namespace

uint32_t checked_length(std::span<const uint8_t> code, Bci bci) {
  uint32_t position = to_number(bci);
  auto remaining = static_cast<int64_t>(code.size() - position);
  if (code[position] >= kOpcodeCount) return 0;
  const OpcodeInfo& info = kOpcodes[code[position]];
  int64_t length = info.length;
  if (info.flow == Flow::kSwitch) {
    length = claimed_switch_length(code, position);
  } else if (info.op == Op::kWide && remaining > 1 && can_be_wide(code[position + 1])) {
    length = wide_length(static_cast<Op>(code[position + 1]));
  }
  return length <= remaining ? static_cast<uint32_t>(length) : 0;
}

uint32_t Instruction::variable_length() const {
  if (encoded_op() == Op::kWide) return wide_length(op_);
  auto table = static_cast<uint32_t>(switch_table() - bytes_);
  if (op_ == Op::kTableswitch) return table + kTableHeader + case_count() * kTableCase;
  return table + kLookupHeader + case_count() * kLookupCase;
}

uint32_t Instruction::case_count() const {
  const uint8_t* table = switch_table();
  if (op_ == Op::kLookupswitch) return read_u4(table + 4);
  return read_u4(table + 8) - read_u4(table + 4) + 1;
}

SwitchCase Instruction::case_at(uint32_t index) const {
  const uint8_t* table = switch_table();
  if (op_ == Op::kLookupswitch) {
    const uint8_t* pair = table + kLookupHeader + size_t{index} * kLookupCase;
    return {read_s4(pair), relative(read_s4(pair + 4))};
  }
  auto key = static_cast<int32_t>(read_u4(table + 4) + index);
  return {key, relative(read_s4(table + kTableHeader + size_t{index} * kTableCase))};
}

std::string_view Instruction::descriptor(const ClassShape& shape) const {
  if (op_ == Op::kInvokedynamic) return shape.dynamic_at(shape.call_sites[call_site()]).descriptor;
  return shape.member_at(cp_index()).descriptor;
}

BasicType Instruction::result_type(const ClassShape& shape) const {
  if (op_ == Op::kLdc || op_ == Op::kLdc2W) return constant_type(shape, cp_index());
  if (op_ == Op::kPutfield || op_ == Op::kPutstatic) return BasicType::kVoid;
  if (is_invoke()) return basic_type_of(return_descriptor(descriptor(shape))[0]);
  return basic_type_of(descriptor(shape)[0]);
}

StackEffect Instruction::stack_effect(const ClassShape& shape) const {
  const Stack& stack = info().stack;
  if (stack.is_fixed()) return {stack.input_slots(), stack.output_slots()};
  if (op_ == Op::kMultianewarray) return {dimensions(), 1};
  bool has_receiver = op_ == Op::kGetfield || op_ == Op::kPutfield ||
                      (is_invoke() && op_ != Op::kInvokestatic && op_ != Op::kInvokedynamic);
  int popped = has_receiver ? 1 : 0;
  if (is_invoke()) {
    popped += parameter_slots(descriptor(shape));
  } else if (op_ == Op::kPutfield || op_ == Op::kPutstatic) {
    popped += slot_count(basic_type_of(descriptor(shape)[0]));
  }
  return {popped, slot_count(result_type(shape))};
}

}  // namespace bromo
