// Arithmetic, conversions and comparisons. An instruction's opcode for long or double follows the
// one for int or float.
#include "classfile/instruction.h"
#include "runtime/runtime_calls.h"
#include "x64/interpreter/generator.h"

namespace bromo {

using Xbyak::Reg32e;

namespace {

Reg32e sized(const Reg64& reg, bool is_wide) { return Reg32e(reg.getIdx(), is_wide ? 64 : 32); }

}  // namespace

void InterpreterGenerator::emit_integer_arithmetic(bool is_long) {
  int slots = is_long ? 2 : 1;
  Reg32e left = sized(rax, is_long);
  Reg32e right = sized(rcx, is_long);
  auto instruction = [&](Op int_op, auto operate) {
    begin(int_op + is_long);
    pop_value(rcx, info_of(op_).stack.input_slots() - slots);
    pop_value(rax, slots);
    operate();
    push_value(rax, slots);
    next();
  };
  instruction(Op::kIadd, [&] { add(left, right); });
  instruction(Op::kIsub, [&] { sub(left, right); });
  instruction(Op::kImul, [&] { imul(left, right); });
  instruction(Op::kIneg, [&] { neg(left); });
  instruction(Op::kIand, [&] { and_(left, right); });
  instruction(Op::kIor, [&] { or_(left, right); });
  instruction(Op::kIxor, [&] { xor_(left, right); });
  // The processor masks the distance as Java does.
  instruction(Op::kIshl, [&] { shl(left, cl); });
  instruction(Op::kIshr, [&] { sar(left, cl); });
  instruction(Op::kIushr, [&] { shr(left, cl); });
  emit_division(Op::kIdiv + is_long, is_long, rax);
  emit_division(Op::kIrem + is_long, is_long, rdx);
}

void InterpreterGenerator::emit_division(Op op, bool is_long, const Reg64& result) {
  Label by_zero;
  int slots = is_long ? 2 : 1;
  Reg32e divisor = sized(rcx, is_long);
  begin(op);
  pop_value(rcx, slots);
  pop_value(rax, slots);
  test(divisor, divisor);
  jz(by_zero, T_SHORT);
  divide(divisor);
  push_value(result, slots);
  next();
  L(by_zero);
  call_out(runtime::throw_division_by_zero);
}

void InterpreterGenerator::emit_float_arithmetic(bool is_double) {
  int slots = is_double ? 2 : 1;
  auto instruction = [&](Op float_op, auto operate) {
    begin(float_op + is_double);
    pop_value(rcx, slots);
    pop_value(rax, slots);
    movq(xmm0, rax);
    movq(xmm1, rcx);
    operate();
    movq(rax, xmm0);
    push_value(rax, slots);
    next();
  };
  instruction(Op::kFadd, [&] { is_double ? addsd(xmm0, xmm1) : addss(xmm0, xmm1); });
  instruction(Op::kFsub, [&] { is_double ? subsd(xmm0, xmm1) : subss(xmm0, xmm1); });
  instruction(Op::kFmul, [&] { is_double ? mulsd(xmm0, xmm1) : mulss(xmm0, xmm1); });
  instruction(Op::kFdiv, [&] { is_double ? divsd(xmm0, xmm1) : divss(xmm0, xmm1); });
  instruction(Op::kFrem, [&] {
    is_double ? call_leaf(runtime::double_remainder) : call_leaf(runtime::float_remainder);
  });

  begin(Op::kFneg + is_double);
  pop_value(rax, slots);
  btc(rax, is_double ? 63 : 31);
  push_value(rax, slots);
  next();
}

void InterpreterGenerator::emit_conversions() {
  // The operand is in both rax and xmm0, and the result in whichever suits its type.
  auto conversion = [&](Op op, auto convert) {
    const Stack& effect = info_of(op).stack;
    begin(op);
    pop_value(rax, effect.input_slots());
    movq(xmm0, rax);
    convert();
    if (effect.outputs() == "F" || effect.outputs() == "D") movq(rax, xmm0);
    push_value(rax, effect.output_slots());
    next();
  };
  conversion(Op::kI2l, [&] { movsxd(rax, eax); });
  conversion(Op::kI2f, [&] { cvtsi2ss(xmm0, eax); });
  conversion(Op::kI2d, [&] { cvtsi2sd(xmm0, eax); });
  conversion(Op::kL2i, [] {});
  conversion(Op::kL2f, [&] { cvtsi2ss(xmm0, rax); });
  conversion(Op::kL2d, [&] { cvtsi2sd(xmm0, rax); });
  conversion(Op::kF2i, [&] { truncate_to_integer(eax, xmm0, false); });
  conversion(Op::kF2l, [&] { truncate_to_integer(rax, xmm0, false); });
  conversion(Op::kF2d, [&] { cvtss2sd(xmm0, xmm0); });
  conversion(Op::kD2i, [&] { truncate_to_integer(eax, xmm0, true); });
  conversion(Op::kD2l, [&] { truncate_to_integer(rax, xmm0, true); });
  conversion(Op::kD2f, [&] { cvtsd2ss(xmm0, xmm0); });
  conversion(Op::kI2b, [&] { movsx(eax, al); });
  conversion(Op::kI2c, [&] { movzx(eax, ax); });
  conversion(Op::kI2s, [&] { movsx(eax, ax); });
}

void InterpreterGenerator::emit_comparisons() {
  begin(Op::kLcmp);
  pop_value(rcx, 2);
  pop_value(rax, 2);
  cmp(rax, rcx);
  setg(al);
  setl(cl);
  sub(al, cl);
  movsx(eax, al);
  push(rax);
  next();

  emit_float_comparison(Op::kFcmpl, false, -1);
  emit_float_comparison(Op::kFcmpg, false, 1);
  emit_float_comparison(Op::kDcmpl, true, -1);
  emit_float_comparison(Op::kDcmpg, true, 1);
}

void InterpreterGenerator::emit_float_comparison(Op op, bool is_double, int if_unordered) {
  Label done;
  begin(op);
  for (const Xmm& operand : {xmm1, xmm0}) {
    pop_value(rax, is_double ? 2 : 1);
    movq(operand, rax);
  }
  is_double ? ucomisd(xmm0, xmm1) : ucomiss(xmm0, xmm1);
  mov(eax, if_unordered);
  jp(done, T_SHORT);
  seta(al);
  sbb(al, 0);
  movsx(eax, al);
  L(done);
  push(rax);
  next();
}

}  // namespace bromo
