// Arithmetic on ints and longs.
#include <bit>

#include "x64/backend/code_writer.h"
#include "x64/backend/cpu.h"
#include "x64/backend/folding.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using namespace Xbyak::util;
using ir::Node;
using ir::Opcode;

int32_t immediate_of(const Node* node) { return static_cast<int32_t>(node->bits); }

// Applies the node's operation to `result`, and a register, a memory operand or an immediate.
template <typename Right>
void apply(CodeWriter& out, const Node& node, const Reg32e& result, const Right& right) {
  // clang-format off
  switch (node.opcode) {
    case Opcode::kAdd: return out.add(result, right);
    case Opcode::kSub: return out.sub(result, right);
    case Opcode::kAnd: return out.and_(result, right);
    case Opcode::kOr: return out.or_(result, right);
    case Opcode::kXor: return out.xor_(result, right);
    default: break;
  }
  // clang-format on
  if constexpr (!std::is_integral_v<Right>) out.imul(result, right);
}

// The result may have been given the right operand's register, or one in its address.
void emit_two_address(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  Reg32e left = out.reg(node.input(0));
  if (is_immediate(*node.input(1))) {
    out.copy(result, left);
    return apply(out, node, result, immediate_of(node.input(1)));
  }
  RegisterOrMemory right = out.operand(node.input(1));
  if (result == left || (!right.is(result) && !out.is_folded(node.input(1)))) {
    out.copy(result, left);
    return apply<Xbyak::Operand>(out, node, result, right);
  }
  if (node.has(ir::kCommutative)) {
    if (!right.is(result)) out.mov(result, right);
    return apply<Xbyak::Operand>(out, node, result, left);
  }
  Reg32e scratch = out.scratch_like(result);
  out.mov(scratch, left);
  apply<Xbyak::Operand>(out, node, scratch, right);
  out.mov(result, scratch);
}

void emit_add(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  Reg64 left = out.full(node.input(0));
  const Node* right = node.input(1);
  if (result.getIdx() == left.getIdx()) return emit_two_address(out, node);
  if (is_immediate(*right)) return out.lea(result, ptr[left + immediate_of(right)]);
  if (!out.operand(right).is_register()) return emit_two_address(out, node);
  out.lea(result, ptr[left + out.full(right)]);
}

void emit_add_scaled(CodeWriter& out, const Node& node) {
  const Node& shift = *node.input(1);
  RegExp scaled = out.full(shift.input(0)) * (1 << shift.input(1)->bits);
  out.lea(out.reg(&node), ptr[out.full(node.input(0)) + scaled]);
}

void emit_and(CodeWriter& out, const Node& node) {
  Reg32 result = out.reg(&node).cvt32();
  Reg32e left = out.reg(node.input(0));
  if (node.input(1)->is_number(UINT8_MAX)) return out.movzx(result, left.cvt8());
  if (node.input(1)->is_number(UINT16_MAX)) return out.movzx(result, left.cvt16());
  emit_two_address(out, node);
}

void emit_bit_trick(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  Reg32e value = out.reg(node.input(0));
  const Node& mask = *node.input(1);
  if (mask.is(Opcode::kXor)) return out.andn(result, out.reg(mask.input(0)), value);
  mask.is(Opcode::kNeg) ? out.blsi(result, value) : out.blsr(result, value);
}

void emit_unsigned_load(CodeWriter& out, const Node& node) {
  const Node& load = *node.input(0);
  out.movzx(out.reg(&node),
            (load.access.type == BasicType::kByte ? byte : word)[out.address(load)]);
}

void emit_low_half(CodeWriter& out, const Node& node) {
  out.mov(out.reg(&node).cvt32(), out.reg(node.input(0)).cvt32());
}

// By a neighbour of a power of two, such as the 31 of hash codes: a cycle sooner than `imul`.
void multiply_by_shifting(CodeWriter& out, const Node& node, uint32_t factor) {
  Reg32e result = out.reg(&node);
  Reg32e left = out.reg(node.input(0));
  Reg32e original = result == left ? out.scratch_like(left) : left;
  out.mov(result == left ? original : result, left);
  bool is_above = std::has_single_bit(factor - 1);
  out.shl(result, std::countr_zero(is_above ? factor - 1 : factor + 1));
  is_above ? out.add(result, original) : out.sub(result, original);
}

void emit_multiply(CodeWriter& out, const Node& node) {
  if (!is_immediate(*node.input(1))) return emit_two_address(out, node);
  int32_t factor = immediate_of(node.input(1));
  if (factor == 3 || factor == 5 || factor == 9) {
    Reg64 left = out.full(node.input(0));
    return out.lea(out.reg(&node), ptr[left + left * (factor - 1)]);
  }
  auto bits = static_cast<uint32_t>(factor);
  if (factor > 2 && (std::has_single_bit(bits - 1) || std::has_single_bit(bits + 1))) {
    return multiply_by_shifting(out, node, bits);
  }
  out.imul(out.reg(&node), out.reg(node.input(0)), factor);
}

// The operations that x86 performs on rax and rdx.
void emit_widening(CodeWriter& out, const Node& node) {
  out.move_to(Gpr::kRax, node.input(0));
  Reg32e right = out.reg(node.input(1));
  if (node.is(Opcode::kMulHigh)) return out.imul(right);
  // Only a divisor of -1 can make the processor fault.
  CodeWriter::SlowPath& by_minus_one =
      out.slow_path([](CodeWriter& out, const Node& node) { out.divide(out.reg(node.input(1))); });
  out.cmp(right, -1);
  out.je(by_minus_one.entry);
  ir::is_wide(node.type) ? out.cqo() : out.cdq();
  out.idiv(right);
  out.L(by_minus_one.resume);
}

void emit_negate(CodeWriter& out, const Node& node) {
  out.copy(out.reg(&node), out.reg(node.input(0)));
  out.neg(out.reg(&node));
}

template <typename Count>
void apply_shift(CodeWriter& out, const Node& node, const Count& count) {
  Reg32e result = out.reg(&node);
  out.copy(result, out.reg(node.input(0)));
  // clang-format off
  switch (node.opcode) {
    case Opcode::kShl: return out.shl(result, count);
    case Opcode::kShr: return out.sar(result, count);
    case Opcode::kUshr: return out.shr(result, count);
    default: return out.rol(result, count);
  }
  // clang-format on
}

void emit_constant_shift(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  int mask = static_cast<int>(result.getBit()) - 1;
  int count = immediate_of(node.input(1)) & mask;
  if (node.is(Opcode::kRotateLeft) && cpu::has_level3()) {
    return out.rorx(result, out.reg(node.input(0)), -count & mask);
  }
  apply_shift(out, node, count);
}

void emit_shift_by_cl(CodeWriter& out, const Node& node) {
  out.move_to(Gpr::kRcx, node.input(1));
  apply_shift(out, node, cl);
}

void emit_three_address_shift(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  Reg32e value = out.reg(node.input(0));
  Reg32e count(out.reg(node.input(1)).getIdx(), static_cast<int>(result.getBit()));
  if (node.is(Opcode::kShl)) return out.shlx(result, value, count);
  node.is(Opcode::kShr) ? out.sarx(result, value, count) : out.shrx(result, value, count);
}

void select_shift(Selector& select, const Node& node) {
  const Node* value = node.input(0);
  const Node* count = node.input(1);
  if (is_immediate(*count)) {
    select.instruction(node, emit_constant_shift).result().in_register(value);
  } else if (cpu::has_level3() && !node.is(Opcode::kRotateLeft)) {
    select.instruction(node, emit_three_address_shift).result().in_register(value);
    select.in_register(count);
  } else {
    select.instruction(node, emit_shift_by_cl).result().in_register(value).argument(count);
    select.clobbers(set_of(Gpr::kRcx));
  }
}

void emit_min_or_max(CodeWriter& out, const Node& node) {
  Reg32e result = out.reg(&node);
  Reg32e first = out.reg(node.input(0));
  Reg32e second = out.reg(node.input(1));
  if (result == second) std::swap(first, second);
  out.copy(result, first);
  out.cmp(result, second);
  out.move_if(node.is(Opcode::kMin) ? Flags::kGreater : Flags::kLess, result, second);
}

// `bsr` and `bsf` find a bit's position, but give nothing for zero.
void emit_count_by_scanning(CodeWriter& out, const Node& node, const Reg32e& result) {
  Reg32e value = out.reg(node.input(0));
  uint32_t width = value.getBit();
  bool is_leading = node.is(Opcode::kLeadingZeros);
  out.mov(out.scratch32, is_leading ? 2 * width - 1 : width);
  is_leading ? out.bsr(result, value) : out.bsf(result, value);
  out.cmove(result.cvt32(), out.scratch32);
  if (is_leading) out.xor_(result.cvt32(), width - 1);
}

void emit_count(CodeWriter& out, const Node& node) {
  Reg32e value = out.reg(node.input(0));
  Reg32e result(out.reg(&node).getIdx(), static_cast<int>(value.getBit()));
  if (node.is(Opcode::kBitCount)) return out.popcnt(result, value);
  if (!cpu::has_level3()) return emit_count_by_scanning(out, node, result);
  node.is(Opcode::kLeadingZeros) ? out.lzcnt(result, value) : out.tzcnt(result, value);
}

void emit_reverse_bytes(CodeWriter& out, const Node& node) {
  out.copy(out.reg(&node), out.reg(node.input(0)));
  out.bswap(out.reg(&node));
}

void select_unary(Selector& select, const Node& node, EmitFunction emit) {
  select.instruction(node, emit).result().in_register(node.input(0));
}

void select_binary(Selector& select, const Node& node, EmitFunction emit) {
  select_unary(select, node, emit);
  select.anywhere(node.input(1));
}

void select_add(Selector& select, const Node& node) {
  const Node& right = *node.input(1);
  if (!right.is(Opcode::kShl) || !select.is_folded(right)) {
    return select_binary(select, node, emit_add);
  }
  select_unary(select, node, emit_add_scaled);
  select.in_register(right.input(0));
}

void select_and(Selector& select, const Node& node) {
  if (node.input(1)->is_number(UINT32_MAX)) return select_unary(select, node, emit_low_half);
  if (const Node& mask = *node.input(1); select.is_folded(mask) && !is_load(mask)) {
    select_unary(select, node, emit_bit_trick);
    if (mask.is(Opcode::kXor)) select.in_register(mask.input(0));
    return;
  }
  if (!select.is_folded(*node.input(0))) return select_binary(select, node, emit_and);
  select.instruction(node, emit_unsigned_load).result().address(*node.input(0));
}

}  // namespace

void select_integer(Selector& select, const Node& node) {
  switch (node.opcode) {
    case Opcode::kAdd:
      return select_add(select, node);
    case Opcode::kAnd:
      return select_and(select, node);
    case Opcode::kMul:
      return select_binary(select, node, emit_multiply);
    case Opcode::kSub:
    case Opcode::kOr:
    case Opcode::kXor:
      return select_binary(select, node, emit_two_address);
    case Opcode::kDiv:
    case Opcode::kRem:
    case Opcode::kMulHigh:
      select.instruction(node, emit_widening)
          .result(register_of(node.is(Opcode::kDiv) ? Gpr::kRax : Gpr::kRdx))
          .in_register(node.input(1))
          .argument(node.input(0))
          .clobbers(set_of(Gpr::kRax) | set_of(Gpr::kRdx));
      return;
    case Opcode::kNeg:
      return select_unary(select, node, emit_negate);
    case Opcode::kMin:
    case Opcode::kMax:
      select_unary(select, node, emit_min_or_max);
      select.in_register(node.input(1));
      return;
    case Opcode::kBitCount:
    case Opcode::kLeadingZeros:
    case Opcode::kTrailingZeros:
      return select_unary(select, node, emit_count);
    case Opcode::kReverseBytes:
      return select_unary(select, node, emit_reverse_bytes);
    default:
      return select_shift(select, node);
  }
}

}  // namespace bromo::rules
