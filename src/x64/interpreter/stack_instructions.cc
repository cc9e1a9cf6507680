// Constants, local variables, and the instructions that rearrange the operand stack.
#include <bit>

#include "classfile/instruction.h"
#include "runtime/interpreter_calls.h"
#include "x64/interpreter/generator.h"

namespace bromo {

using namespace frame_layout;

namespace {

constexpr int kLocalTypes = 5;  // int, long, float, double and reference, in that order.
constexpr int kShortForms = 4;

// The member of a RelativeSpan that holds its offset comes first.
void follow_span(MacroAssembler& masm, const Reg64& result, const Reg64& shape, size_t member) {
  masm.movsxd(result, masm.dword[shape + member]);
  masm.lea(result, masm.ptr[shape + result + member]);
}

}  // namespace

void InterpreterGenerator::emit_constants() {
  auto constant = [&](Op op, uint64_t bits) {
    begin(op);
    mov(rax, bits);
    push_value(rax, info_of(op).stack.output_slots());
    next();
  };
  constant(Op::kNop, 0);
  constant(Op::kAconstNull, 0);
  for (int i = -1; i <= 5; i++) constant(Op::kIconst0 + i, static_cast<uint32_t>(i));
  for (int i = 0; i <= 1; i++) constant(Op::kLconst0 + i, i);
  for (int i = 0; i <= 2; i++) constant(Op::kFconst0 + i, std::bit_cast<uint32_t>(float(i)));
  for (int i = 0; i <= 1; i++) constant(Op::kDconst0 + i, std::bit_cast<uint64_t>(double(i)));

  begin(Op::kBipush);
  movsx(eax, byte[bytecode_ + 1]);
  push(rax);
  next();

  begin(Op::kSipush);
  load_u2(rax, 1);
  movsx(eax, ax);
  push(rax);
  next();

  for (Op op : {Op::kLdc, Op::kLdcW, Op::kLdc2W}) emit_ldc(op);
}

// Numbers come straight from the class file, and objects from the resolved entries.
void InterpreterGenerator::emit_ldc(Op op) {
  Label not_a_number;
  Label in_slot;
  Label slow;
  Label done;
  bool is_wide = op == Op::kLdc2W;
  begin(op);
  op == Op::kLdc ? movzx(ecx, byte[bytecode_ + 1]) : load_u2(rcx, 1);
  load_method(rax);
  mov(eax, dword[rax + offsetof(Method, holder)]);
  mov(rax, qword[rax + offsetof(Class, shape)]);
  follow_span(*this, rdx, rax, offsetof(ClassShape, constant_offsets));
  follow_span(*this, rsi, rax, offsetof(ClassShape, bytes));
  mov(edx, dword[rdx + rcx * sizeof(uint32_t)]);
  const Xbyak::Address tag = byte[rsi + rdx];

  cmp(tag, to_number(CpTag::kDouble));
  ja(not_a_number, T_SHORT);
  Xbyak::Reg32e value(rax.getIdx(), is_wide ? 64 : 32);
  mov(value, ptr[rsi + rdx + 1]);
  bswap(value);
  L(done);
  push_value(rax, is_wide ? 2 : 1);
  next();

  L(not_a_number);
  mov(eax, dword[resolved_ + rcx * sizeof(ResolvedEntry)]);
  test(eax, eax);
  jz(slow, T_SHORT);
  cmp(tag, to_number(CpTag::kDynamic));
  je(slow, T_SHORT);
  cmp(tag, to_number(CpTag::kClass));
  jne(in_slot, T_SHORT);
  mov(eax, dword[rax + offsetof(Class, mirror_slot)]);
  L(in_slot);
  mov(rax, qword[rax]);
  jmp(done);

  L(slow);
  call_out(runtime::load_constant);
  jmp(done);
}

void InterpreterGenerator::access_local(Op op, const RegExp& local) {
  const Stack& effect = info_of(op).stack;
  if (effect.output_slots() > 0) {
    mov(rax, qword[local]);
    push_value(rax, effect.output_slots());
  } else {
    pop_value(rax, effect.input_slots());
    mov(qword[local], rax);
  }
}

void InterpreterGenerator::emit_local_accesses() {
  const RegExp negated_index = rbp + rcx * kSlotSize + kFirstLocal;
  for (auto [general, short_form] :
       {std::pair{Op::kIload, Op::kIload0}, {Op::kIstore, Op::kIstore0}}) {
    for (int type = 0; type < kLocalTypes; type++) {
      begin(general + type);
      movzx(ecx, byte[bytecode_ + 1]);
      neg(rcx);
      access_local(op_, negated_index);
      next();
      for (int index = 0; index < kShortForms; index++) {
        begin(short_form + (type * kShortForms + index));
        access_local(op_, frame_slot(index));
        next();
      }
    }
  }

  begin(Op::kIinc);
  movzx(ecx, byte[bytecode_ + 1]);
  neg(rcx);
  movsx(eax, byte[bytecode_ + 2]);
  add(qword[negated_index], rax);
  next();

  emit_wide();
}

void InterpreterGenerator::emit_wide() {
  constexpr int kLength = 4, kIncrementLength = 6;
  const RegExp negated_index = rbp + rcx * kSlotSize + kFirstLocal;
  begin(Op::kWide);
  load_u2(rcx, 2);
  neg(rcx);
  for (Op first : {Op::kIload, Op::kIstore}) {
    for (int type = 0; type < kLocalTypes; type++) {
      Label other;
      cmp(byte[bytecode_ + 1], to_number(first + type));
      jne(other, T_SHORT);
      access_local(first + type, negated_index);
      dispatch(kLength);
      L(other);
    }
  }
  load_u2(rax, kLength);
  movsx(eax, ax);
  add(qword[negated_index], rax);
  dispatch(kIncrementLength);
}

// The opcode table spells out each one's effect, as in "012>2012".
void InterpreterGenerator::emit_shuffles() {
  const std::array holders{rax, rcx, rdx, rsi};
  for (Op op = Op::kPop; op <= Op::kSwap; op = op + 1) {
    const Stack& effect = info_of(op).stack;
    begin(op);
    for (int i = effect.input_slots(); i-- > 0;) pop(holders[i]);
    for (char slot : effect.outputs()) push(holders[slot - '0']);
    next();
  }
}

}  // namespace bromo
