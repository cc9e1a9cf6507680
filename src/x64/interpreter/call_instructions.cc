// Entering a method, returning from it, and the invoke instructions.
#include "classfile/instruction.h"
#include "code/stubs.h"
#include "runtime/interpreter_calls.h"
#include "runtime/method_entry.h"
#include "runtime/runtime_calls.h"
#include "x64/interpreter/generator.h"

namespace bromo {

using namespace frame_layout;

void InterpreterGenerator::emit_method_entry() {
  Label not_now;
  Label synchronized;
  Label locked;
  Label polled;
  align(64);
  L(entry_);
  sub(dword[rax + offsetof(Method, budget)], kCallCost);
  js(not_now);
  movzx(r12d, word[rax + offsetof(Method, max_locals)]);
  movzx(r13d, word[rax + offsetof(Method, max_stack)]);
  add(r12d, r13d);
  neg(r12);
  lea(r12, ptr[rsp + r12 * kSlotSize + kFirstLocal]);
  cmp(r12, qword[BROMO_THREAD(stack_limit)]);
  jbe(not_now);
  build_argument_frame(*this, offsetof(Method, max_locals));
  mov(bytecode_, qword[rax + offsetof(Method, code)]);
  mov(resolved_.cvt32(), dword[rax + offsetof(Method, resolved)]);
  test(byte[rax + offsetof(Method, flags)], AccessFlags::kSynchronized);
  jnz(synchronized);
  L(locked);
  poll(polled);
  dispatch(0);

  L(synchronized);
  save_position();
  enter_method_monitor(*this);
  restore_registers();  // A virtual thread may have been unmounted meanwhile.
  jmp(locked);
  L(polled);
  call_out(runtime::poll);
  dispatch(0);
  L(not_now);  // The method is hot, or the stack is short.
  jump_to_stub(stubs.prepare_entry);
}

void InterpreterGenerator::emit_returns() {
  for (Op op = Op::kIreturn; op <= Op::kReturn; op = op + 1) {
    begin(op);
    pop_value(rax, info_of(op).stack.input_slots());
    load_method(rcx);
    if (op == Op::kIreturn) narrow_result();
    emit_method_exit();
  }
}

// JVMS 6.5, ireturn.
void InterpreterGenerator::narrow_result() {
  auto narrow = [&](BasicType type) {
    cmp(byte[rcx + offsetof(Method, return_type)], to_number(type));
    cmove(eax, edx);
  };
  mov(edx, eax);
  and_(edx, 1);
  narrow(BasicType::kBoolean);
  movsx(edx, al);
  narrow(BasicType::kByte);
  movzx(edx, ax);
  narrow(BasicType::kChar);
  movsx(edx, ax);
  narrow(BasicType::kShort);
}

// The result is in rax, and the method in rcx.
void InterpreterGenerator::emit_method_exit() {
  Label synchronized;
  Label unbalanced;
  Label wake;
  Label done;
  mov(edx, dword[BROMO_THREAD(lock_count)]);
  test(byte[rcx + offsetof(Method, flags)], AccessFlags::kSynchronized);
  jnz(synchronized, T_SHORT);
  cmp(edx, dword[frame_word(kLockCountAtEntry)]);
  jne(unbalanced);
  L(done);
  leave();
  ret();

  L(synchronized);
  dec(edx);
  cmp(edx, dword[frame_word(kLockCountAtEntry)]);
  jne(unbalanced);
  objects_.exit_top_monitor(rdi, wake);
  jmp(done);
  L(wake);
  mov(rbx, rax);
  call_leaf(runtime::wake_contender);
  mov(rax, rbx);
  jmp(done);
  L(unbalanced);
  call_out(runtime::throw_unbalanced_monitors);
}

void InterpreterGenerator::emit_invokes() {
  // Of the signature-polymorphic methods, `linkTo*` are static and the others virtual.
  Label static_site;
  Label virtual_site;
  for (Label* site : {&static_site, &virtual_site}) {
    L(*site);
    test(dl, Resolution::kIsSite);
    jz(link_);
    push_appendix();
    if (site == &virtual_site) load_receiver(rax);
    jmp(call_);
  }

  begin(Op::kInvokestatic);
  require_ready(op_, static_site);
  mov(ecx, dword[rax + offsetof(Method, holder)]);
  require_initialized(rcx);
  jmp(call_);

  begin(Op::kInvokespecial);
  require_ready(op_, link_);
  L(call_special_);
  load_receiver(rax);
  check_special_receiver();
  emit_call(call_, resume_after_call_, info_of(op_).length);

  emit_virtual_invoke(Op::kInvokevirtual, virtual_site);
  emit_virtual_invoke(Op::kInvokeinterface, link_);

  begin(Op::kInvokedynamic);
  load_method(rcx);
  mov(ecx, dword[rcx + offsetof(Method, holder)]);
  mov(rcx, qword[rcx + offsetof(Class, shape)]);
  load_s4(rax, bytecode_ + 1);
  // The sites' entries follow the constants', whose count is the size of this RelativeSpan.
  add(eax, dword[rcx + offsetof(ClassShape, constant_offsets) + sizeof(int32_t)]);
  mov(eax, dword[resolved_ + rax * sizeof(ResolvedEntry)]);
  test(eax, eax);
  jz(link_);
  push_appendix();
  emit_call(long_call_, resume_after_long_call_, info_of(op_).length);
}

void InterpreterGenerator::emit_virtual_invoke(Op op, const Label& not_ready) {
  Label not_implemented;
  begin(op);
  require_ready(op, not_ready);
  load_receiver(rax);
  objects_.load_class(rsi, rsi);
  if (op == Op::kInvokeinterface) {
    and_(edx, header::kClassMask);
    objects_.check_subtype(rsi, rdx, rcx, not_implemented);
  }
  objects_.select_method(rax, rsi, rcx, rdx, not_implemented);
  jmp(op == Op::kInvokeinterface ? long_call_ : call_);
  L(not_implemented);  // The interface is in rdx.
  call_out(runtime::throw_interface_not_implemented);
}

// The verifier takes any object for an interface, so in an interface `invokespecial` must check
// that its receiver (in rsi) implements it. The callee is in rax.
void InterpreterGenerator::check_special_receiver() {
  Label stranger;
  load_method(rdx);
  mov(edx, dword[rdx + offsetof(Method, holder)]);
  test(word[rdx + offsetof(Class, flags)], AccessFlags::kInterface);
  jz(call_);
  mov(rcx, qword[rax + offsetof(Method, shape)]);
  movsxd(rdi, dword[rcx + offsetof(MethodShape, name)]);  // A RelativeText.
  cmp(byte[rcx + rdi + offsetof(MethodShape, name)], '<');
  je(call_);
  objects_.load_class(rsi, rsi);
  objects_.check_subtype(rsi, rdx, rcx, stranger);
  jmp(call_);
  L(stranger);
  call_out(runtime::throw_bad_special_receiver);
}

// Into rsi, checked for null.
void InterpreterGenerator::load_receiver(const Reg64& method) {
  movzx(esi, word[method + offsetof(Method, argument_slots)]);
  mov(rsi, qword[rsp + rsi * kSlotSize - kSlotSize]);
  check_null(rsi);
}

// Of the LinkedSite in rax, whose target takes its place.
void InterpreterGenerator::push_appendix() {
  Label done;
  mov(ecx, dword[rax + offsetof(LinkedSite, appendix)]);
  mov(eax, dword[rax + offsetof(LinkedSite, target)]);
  test(ecx, ecx);
  jz(done, T_SHORT);
  push(qword[rcx]);
  L(done);
}

void InterpreterGenerator::emit_call(Label& start, Label& resume, int instruction_length) {
  L(start);
  save_position();
  movzx(scratch32, word[rax + offsetof(Method, argument_slots)]);
  movzx(ecx, byte[rax + offsetof(Method, result_slots)]);
  mov(dword[frame_word(kCallArgumentSlots)], scratch32);
  mov(dword[frame_word(kCallResultSlots)], ecx);
  lea(scratch, ptr[rsp + scratch * kSlotSize]);
  for (int i = 0; i < kRegisterSlots; i++) {
    mov(reg64(kArgumentRegisters[i]), qword[scratch - (i + 1) * kSlotSize]);
  }
  call_method_unless_traced();

  L(resume);
  restore_registers();
  mov(ecx, dword[frame_word(kCallArgumentSlots)]);
  mov(edx, dword[frame_word(kCallResultSlots)]);
  // The result takes the place of the first argument. If there is none, this store is harmless.
  mov(qword[rsp + rcx * kSlotSize - kSlotSize], rax);
  sub(rcx, rdx);
  lea(rsp, ptr[rsp + rcx * kSlotSize]);
  dispatch(instruction_length);
}

}  // namespace bromo
