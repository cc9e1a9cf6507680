#include "x64/macro_assembler.h"

#include "code/stubs.h"
#include "model/method.h"
#include "runtime/compiled/deoptimization.h"
#include "threads/thread.h"

namespace bromo {

MacroAssembler::MacroAssembler(size_t capacity)
    : CodeBuffer(capacity), CodeGenerator(capacity, memory.get()) {
  Xbyak::ClearError();
  setDefaultJmpNEAR(true);
}

Address MacroAssembler::install(CodeKind kind) {
  if (!is_ok()) fatal("cannot assemble a stub: {}", Xbyak::ConvertErrorToString(Xbyak::GetError()));
  CodeBlock* block = code_heap::allocate(getSize(), kind);
  if (block == nullptr) return 0;
  copy_and_relocate(bytes(), relocations_, block->start);
  return block->start;
}

void MacroAssembler::relocate(Relocation::Kind kind, const void* target, int32_t addend,
                              int trailing_bytes) {
  size_t width = kind == Relocation::Kind::kFunction ? sizeof(uint64_t) : sizeof(uint32_t);
  auto offset = static_cast<uint32_t>(getSize() - trailing_bytes - width);
  relocations_.push_back({offset, kind, address_of(target), addend});
}

void MacroAssembler::load_address(const Reg32& destination, Relocation::Kind kind,
                                  const void* target) {
  mov(destination, kPlaceholder);
  relocate(kind, target);
}

void MacroAssembler::load_function(const Reg64& destination, const void* function) {
  mov(destination, uint64_t{kPlaceholder} << 32);
  relocate(Relocation::Kind::kFunction, function);
}

void MacroAssembler::compare_class(const Xbyak::Operand& operand, const Class& cls) {
  cmp(operand, kPlaceholder);
  relocate(Relocation::Kind::kClass, &cls);
}

void MacroAssembler::build_frame() {
  push(rbp);
  mov(rbp, rsp);
}

void MacroAssembler::return_or_throw() {
  Label thrown;
  leave();
  cmp(qword[BROMO_THREAD(pending_exception)], 0);
  jne(thrown, T_SHORT);
  ret();
  L(thrown);
  jump_to_stub(stubs.unwind);
}

void MacroAssembler::call_stub(Address stub) {
  db(0xe8);
  dd(0);
  relocate(Relocation::Kind::kStub, pointer_at<void>(stub));
}

void MacroAssembler::jump_to_stub(Address stub) {
  db(0xe9);
  dd(0);
  relocate(Relocation::Kind::kStub, pointer_at<void>(stub));
}

void MacroAssembler::call_method() {
  call(qword[reg64(kMethodRegister) + offsetof(Method, entry)]);
}

void MacroAssembler::load_diverted_entry() {
  mov(scratch, qword[BROMO_THREAD(call_diversion)]);
  test(scratch, scratch);
  cmovz(scratch, qword[reg64(kMethodRegister) + offsetof(Method, entry)]);
}

void MacroAssembler::call_method_unless_traced() {
  load_diverted_entry();
  call(scratch);
}

void MacroAssembler::jump_to_method() {
  load_diverted_entry();
  jmp(scratch);
}

void MacroAssembler::resume_elsewhere() {
  Label next;
  Label done;
  mov(rsp, qword[rax + offsetof(Resumption, sp)]);
  mov(rsi, qword[rax + offsetof(Resumption, words)]);
  mov(rcx, qword[rax + offsetof(Resumption, word_count)]);
  L(next);
  dec(rcx);
  js(done, T_SHORT);
  push(qword[rsi]);
  add(rsi, sizeof(uint64_t));
  jmp(next);
  L(done);
  mov(rbp, qword[rax + offsetof(Resumption, fp)]);
  mov(scratch, qword[rax + offsetof(Resumption, pc)]);
  mov(reg64(kResultRegister), qword[rax + offsetof(Resumption, result)]);
  jmp(scratch);
}

void MacroAssembler::call_runtime_address(const void* function) {
  load_function(scratch, function);
  call_stub(stubs.call_runtime);
}

void MacroAssembler::call_leaf_address(const void* function) {
  build_frame();
  and_(rsp, -16);
  load_function(scratch, function);
  call(scratch);
  leave();
}

void MacroAssembler::poll(const Label& slow) {
  cmp(rsp, qword[BROMO_THREAD(poll_limit)]);
  jbe(slow);
}

void MacroAssembler::full_fence() {
  // Cheaper than mfence. The address is in the red zone, clear of values that are read soon.
  lock();
  add(dword[rsp - 64], 0);
}

void MacroAssembler::truncate_to_integer(const Xbyak::Reg32e& destination, const Xmm& source,
                                         bool is_double) {
  Label done;
  Label not_a_number;
  is_double ? cvttsd2si(destination, source) : cvttss2si(destination, source);
  // Anything out of range gave the minimum, the one value from which subtracting 1 overflows.
  cmp(destination, 1);
  jno(done, T_SHORT);
  is_double ? ucomisd(source, source) : ucomiss(source, source);
  jp(not_a_number, T_SHORT);
  is_double ? movmskpd(scratch32, source) : movmskps(scratch32, source);
  test(scratch32, 1);
  jnz(done, T_SHORT);
  not_(destination);
  jmp(done, T_SHORT);
  L(not_a_number);
  xor_(destination, destination);
  L(done);
}

void MacroAssembler::divide(const Xbyak::Reg32e& divisor) {
  Label ordinary;
  Label done;
  bool is_long = divisor.isREG(64);
  // The processor faults on minimum / -1, which in Java wraps around.
  cmp(divisor, -1);
  jne(ordinary, T_SHORT);
  is_long ? neg(rax) : neg(eax);
  xor_(edx, edx);
  jmp(done, T_SHORT);
  L(ordinary);
  is_long ? cqo() : cdq();
  idiv(divisor);
  L(done);
}

}  // namespace bromo
