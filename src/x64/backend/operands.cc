// The part of CodeWriter that tells a rule where the allocator has put its operands.
#include <algorithm>

#include "x64/backend/code_writer.h"
#include "x64/backend/folding.h"

namespace bromo {
namespace {

using ir::Node;
using ir::Opcode;

int bits_of(ir::Type type) { return type == ir::Type::kInt || type == ir::Type::kFloat ? 32 : 64; }

}  // namespace

const lir::Operand& CodeWriter::find(const Node* node) const {
  lir::Value value = selection_.value_of(*node);
  for (const lir::Operand& operand : selection_.operands_of(instruction_)) {
    if (operand.value == value) return operand;
  }
  BROMO_UNREACHABLE();
}

Reg32e CodeWriter::reg(const Node* node) const {
  BROMO_ASSERT(find(node).reg < kGprCount);
  return Reg32e(find(node).reg, bits_of(node->type));
}

Xmm CodeWriter::xmm(const Node* node) const {
  BROMO_ASSERT(find(node).reg != lir::kAtHome);
  return Xmm(find(node).reg - kGprCount);
}

RegisterOrMemory CodeWriter::operand(const Node* node) {
  if (is_folded(node)) {
    BasicType type = node->is(Opcode::kLoad) ? node->access.type : BasicType::kInt;
    return Xbyak::AddressFrame(size_in_bytes(type) * 8)[address(*node)];
  }
  const Xbyak::AddressFrame& sized = bits_of(node->type) == 32 ? dword : qword;
  lir::Location location = lir::Location::of(selection_, find(node).place());
  switch (location.kind) {
    case lir::Location::Kind::kRegister:
      if (ir::is_floating(node->type)) return Xmm(static_cast<int>(location.index) - kGprCount);
      return Reg32e(static_cast<int>(location.index), bits_of(node->type));
    case lir::Location::Kind::kConstant:
      return pooled(node->bits);
    default:
      return sized[memory_of(location).getRegExp()];
  }
}

ClassOperand CodeWriter::class_operand(const Node* node) const {
  if (node->is(Opcode::kClassConstant)) return *node->cls;
  return full(node);
}

Reg64 CodeWriter::temporary(int index) const {
  for (const lir::Operand& operand : selection_.operands_of(instruction_)) {
    if (operand.role == lir::Role::kTemporary && index-- == 0) return Reg64(operand.reg);
  }
  BROMO_UNREACHABLE();
}

RegExp CodeWriter::address(const Node& access) const {
  AddressParts parts = address_parts(access);
  Reg64 base = parts.base->is(Opcode::kCurrentThread) ? reg64(kThreadRegister) : full(parts.base);
  RegExp result = base + parts.displacement;
  return parts.index == nullptr ? result : result + full(parts.index) * (1 << parts.scale);
}

Xbyak::Address CodeWriter::pooled(uint64_t bits) {
  auto found = std::ranges::find(constants_, bits, &PooledConstant::bits);
  return ptr[rip + (found != constants_.end() ? *found : constants_.emplace_back(bits)).label];
}

}  // namespace bromo
