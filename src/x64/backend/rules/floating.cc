// Arithmetic on floats and doubles. Only the low 128 bits of vector registers are ever written, so
// SSE and AVX encodings mix at no cost.
#include <cmath>

#include "compiler/simplify/folding.h"
#include "x64/backend/code_writer.h"
#include "x64/backend/cpu.h"
#include "x64/backend/rules/rules.h"

namespace bromo::rules {
namespace {

using ir::Node;
using ir::Opcode;

void emit_three_address(CodeWriter& out, const Node& node) {
  Xmm to = out.xmm(&node);
  Xmm left = out.xmm(node.input(0));
  RegisterOrMemory right = out.operand(node.input(1));
  bool wide = is_double(node);
  switch (node.opcode) {
    case Opcode::kAdd:
      return wide ? out.vaddsd(to, left, right) : out.vaddss(to, left, right);
    case Opcode::kSub:
      return wide ? out.vsubsd(to, left, right) : out.vsubss(to, left, right);
    case Opcode::kMul:
      return wide ? out.vmulsd(to, left, right) : out.vmulss(to, left, right);
    default:
      return wide ? out.vdivsd(to, left, right) : out.vdivss(to, left, right);
  }
}

void apply(CodeWriter& out, const Node& node, const Xmm& to, const Xbyak::Operand& right) {
  bool wide = is_double(node);
  switch (node.opcode) {
    case Opcode::kAdd:
      return wide ? out.addsd(to, right) : out.addss(to, right);
    case Opcode::kSub:
      return wide ? out.subsd(to, right) : out.subss(to, right);
    case Opcode::kMul:
      return wide ? out.mulsd(to, right) : out.mulss(to, right);
    default:
      return wide ? out.divsd(to, right) : out.divss(to, right);
  }
}

void emit_two_address(CodeWriter& out, const Node& node) {
  Xmm result = out.xmm(&node);
  RegisterOrMemory right = out.operand(node.input(1));
  Xmm work = right.is(result) ? out.scratch_xmm : result;
  out.copy(work, out.xmm(node.input(0)));
  apply(out, node, work, right);
  out.copy(result, work);
}

void emit_sign_change(CodeWriter& out, const Node& node) {
  uint64_t sign = uint64_t{1} << (is_double(node) ? 63 : 31);
  bool is_negation = node.is(Opcode::kNeg);
  Xbyak::Address mask = out.pooled(is_negation ? sign : ~sign);
  if (cpu::has_level3()) {
    // These need no alignment. They read eight more bytes, into a lane that nothing uses.
    Xmm operand = out.xmm(node.input(0));
    return is_negation ? out.vxorps(out.xmm(&node), operand, mask)
                       : out.vandps(out.xmm(&node), operand, mask);
  }
  out.movsd(out.scratch_xmm, mask);
  Xmm value = in_place(out, node);
  is_negation ? out.xorps(value, out.scratch_xmm) : out.andps(value, out.scratch_xmm);
}

void emit_square_root(CodeWriter& out, const Node& node) {
  Xmm value = in_place(out, node);
  is_double(node) ? out.sqrtsd(value, value) : out.sqrtss(value, value);
}

void emit_round(CodeWriter& out, const Node& node) {
  Xmm value = in_place(out, node);
  auto mode = static_cast<uint8_t>(node.bits);
  is_double(node) ? out.roundsd(value, value, mode) : out.roundss(value, value, mode);
}

// The processor's minimum and maximum give their second operand if the two are equal or unordered.
void choose_extreme(CodeWriter& out, const Node& node, const Xmm& first, const Xmm& second) {
  if (node.is(Opcode::kMin)) {
    return is_double(node) ? out.minsd(first, second) : out.minss(first, second);
  }
  is_double(node) ? out.maxsd(first, second) : out.maxss(first, second);
}

// With a constant that is neither zero nor NaN as the first operand, that is what Java asks for.
bool has_plain_bound(const Node& node) {
  const Node& bound = *node.input(1);
  return bound.is(Opcode::kConstant) && std::fabs(ir::real_of(&bound)) > 0;
}

void emit_bounding(CodeWriter& out, const Node& node) {
  Xmm result = out.xmm(&node);
  Xmm value = out.xmm(node.input(0));
  Xmm work = result == value ? out.scratch_xmm : result;
  out.movsd(work, out.pooled(node.input(1)->bits));
  choose_extreme(out, node, work, value);
  out.copy(result, work);
}

// The operand of a commutative operation that its result's register does not start with.
Xmm other_operand(CodeWriter& out, const Node& node) {
  return out.xmm(node.input(out.xmm(&node) == out.xmm(node.input(1)) ? 0 : 1));
}

// Equal numbers differ at most in the sign of zero, and a sum is NaN if either operand is.
void settle_tie(CodeWriter& out, const Node& node) {
  Xmm result = out.xmm(&node);
  Xmm other = other_operand(out, node);
  Label unordered;
  Label done;
  out.jp(unordered, CodeWriter::T_SHORT);
  node.is(Opcode::kMin) ? out.orps(result, other) : out.andps(result, other);
  out.jmp(done, CodeWriter::T_SHORT);
  out.L(unordered);
  is_double(node) ? out.addsd(result, other) : out.addss(result, other);
  out.L(done);
}

void emit_min_or_max(CodeWriter& out, const Node& node) {
  CodeWriter::SlowPath& tie = out.slow_path(settle_tie);
  Xmm result = out.xmm(&node);
  Xmm other = other_operand(out, node);
  if (result != out.xmm(node.input(1))) out.copy(result, out.xmm(node.input(0)));
  is_double(node) ? out.ucomisd(result, other) : out.ucomiss(result, other);
  out.je(tie.entry);
  choose_extreme(out, node, result, other);
  out.L(tie.resume);
}

void emit_fused_multiply_add(CodeWriter& out, const Node& node) {
  Xmm result = out.xmm(&node);
  Xmm a = out.xmm(node.input(0));
  Xmm b = out.xmm(node.input(1));
  Xmm c = out.xmm(node.input(2));
  if (result == b) std::swap(a, b);
  if (result == a) return is_double(node) ? out.vfmadd213sd(a, b, c) : out.vfmadd213ss(a, b, c);
  out.copy(result, c);
  is_double(node) ? out.vfmadd231sd(result, a, b) : out.vfmadd231ss(result, a, b);
}

template <typename T>
T fused_multiply_add(T a, T b, T c) {
  return std::fma(a, b, c);
}

void emit_library_multiply_add(CodeWriter& out, const Node& node) {
  emit_leaf_call(out, node,
                 is_double(node) ? address_of(&fused_multiply_add<double>)
                                 : address_of(&fused_multiply_add<float>));
}

}  // namespace

Xmm in_place(CodeWriter& out, const Node& node) {
  out.copy(out.xmm(&node), out.xmm(node.input(0)));
  return out.xmm(&node);
}

void select_floating(Selector& select, const Node& node) {
  auto start = [&](EmitFunction emit) -> Selector& {
    return select.instruction(node, emit).result().in_register(node.input(0));
  };
  switch (node.opcode) {
    case Opcode::kNeg:
    case Opcode::kAbs:
      start(emit_sign_change);
      return;
    case Opcode::kSqrt:
      start(emit_square_root);
      return;
    case Opcode::kRound:
      start(emit_round);
      return;
    case Opcode::kMin:
    case Opcode::kMax:
      has_plain_bound(node) ? start(emit_bounding)
                            : start(emit_min_or_max).in_register(node.input(1));
      return;
    case Opcode::kFma:
      if (!cpu::has_level3()) return select_leaf_call(select, node, emit_library_multiply_add);
      start(emit_fused_multiply_add).in_register(node.input(1)).in_register(node.input(2));
      return;
    default:
      start(cpu::has_level3() ? emit_three_address : emit_two_address).anywhere(node.input(1));
  }
}

}  // namespace bromo::rules
