// Branches and switches. A backward one polls, and counts towards compiling the method.
#include "classfile/instruction.h"
#include "runtime/interpreter_calls.h"
#include "runtime/method_entry.h"
#include "runtime/runtime_calls.h"
#include "x64/interpreter/generator.h"

namespace bromo {
namespace {

// In the order of `ifeq` to `ifle`.
enum Condition : uint8_t { kEqual, kNotEqual, kLess, kGreaterOrEqual, kGreater, kLessOrEqual };

}  // namespace

void InterpreterGenerator::emit_branches() {
  Label hot;
  Label check_poll;
  Label polled;
  L(backward_branch_);
  load_method(rax);
  sub(dword[rax + offsetof(Method, budget)], kLoopCost);
  js(hot);
  L(check_poll);
  poll(polled);
  dispatch(0);

  L(polled);
  call_out(runtime::poll);
  dispatch(0);

  L(hot);
  call_out(runtime::on_hot_loop);
  test(rax, rax);
  jz(check_poll);
  jmp(rax);

  for (int condition = kEqual; condition <= kLessOrEqual; condition++) {
    emit_conditional_branch(Op::kIfeq + condition, condition);
    emit_conditional_branch(Op::kIfIcmpeq + condition, condition);
  }
  for (int condition : {kEqual, kNotEqual}) {
    emit_conditional_branch(Op::kIfAcmpeq + condition, condition);
    emit_conditional_branch(Op::kIfnull + condition, condition);
  }

  begin(Op::kGoto);
  load_u2(rdx, 1);
  movsx(rdx, dx);
  take_branch();

  begin(Op::kGotoW);
  load_s4(rdx, bytecode_ + 1);
  take_branch();

  emit_tableswitch();
  emit_lookupswitch();
}

void InterpreterGenerator::emit_conditional_branch(Op op, int condition) {
  Label taken;
  std::string_view operands = info_of(op).stack.inputs();
  begin(op);
  operands.size() == 2 ? pop(rcx) : xor_(ecx, ecx);
  pop(rax);
  operands[0] == 'A' ? cmp(rax, rcx) : cmp(eax, ecx);
  using Jump = void (CodeGenerator::*)(const Label&, LabelType);
  constexpr std::array<Jump, 6> kJumps{&CodeGenerator::je, &CodeGenerator::jne,
                                       &CodeGenerator::jl, &CodeGenerator::jge,
                                       &CodeGenerator::jg, &CodeGenerator::jle};
  (this->*kJumps[condition])(taken, T_SHORT);
  next();
  L(taken);
  load_u2(rdx, 1);
  movsx(rdx, dx);
  take_branch();
}

// By the offset in rdx.
void InterpreterGenerator::take_branch() {
  add(bytecode_, rdx);
  test(rdx, rdx);
  jle(backward_branch_);
  dispatch(0);
}

// Pops the key into eax, and points rsi at the operands, which are aligned within the code.
void InterpreterGenerator::load_switch_table() {
  load_method(rax);
  mov(rcx, bytecode_);
  sub(rcx, qword[rax + offsetof(Method, code)]);
  and_(ecx, 3);
  lea(rsi, ptr[bytecode_ + 4]);
  sub(rsi, rcx);
  pop(rax);
}

void InterpreterGenerator::emit_tableswitch() {
  constexpr int kLow = 4, kHigh = 8, kOffsets = 12;
  Label chosen;
  begin(Op::kTableswitch);
  load_switch_table();
  load_s4(rcx, rsi + kLow);
  load_s4(rdx, rsi + kHigh);
  sub(eax, ecx);
  sub(edx, ecx);
  cmp(eax, edx);
  ja(chosen, T_SHORT);
  lea(rsi, ptr[rsi + rax * 4 + kOffsets]);
  L(chosen);
  load_s4(rdx, rsi);
  take_branch();
}

// A binary search, between the pairs numbered ecx and edi.
void InterpreterGenerator::emit_lookupswitch() {
  constexpr int kCount = 4, kFirstKey = 8, kFirstOffset = 12, kPairSize = 8;
  Label search;
  Label found;
  Label chosen;
  begin(Op::kLookupswitch);
  load_switch_table();
  xor_(ecx, ecx);
  load_s4(rdi, rsi + kCount);
  L(search);
  cmp(ecx, edi);
  jae(chosen, T_SHORT);
  lea(ebx, ptr[rcx + rdi]);
  shr(ebx, 1);
  load_s4(rdx, rsi + rbx * kPairSize + kFirstKey);
  cmp(eax, edx);
  je(found, T_SHORT);
  cmovl(edi, ebx);
  lea(ebx, ptr[rbx + 1]);
  cmovg(ecx, ebx);
  jmp(search);
  L(found);
  lea(rsi, ptr[rsi + rbx * kPairSize + kFirstOffset]);
  L(chosen);
  load_s4(rdx, rsi);
  take_branch();
}

}  // namespace bromo
