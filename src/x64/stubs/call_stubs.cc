// The ways into and out of Java code. code/stubs.h says what each does.
#include "code/stubs.h"
#include "gc/barrier.h"
#include "model/method_data.h"
#include "runtime/method_entry.h"
#include "runtime/runtime_calls.h"
#include "runtime/unwinding.h"
#include "x64/object_emitter.h"
#include "x64/stubs/argument_frame.h"
#include "x64/stubs/generators.h"
#include "x64/stubs/native_frame.h"

namespace bromo {

using namespace Xbyak::util;
using namespace frame_layout;

namespace {

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;
constexpr size_t kStubCapacity = 512;

void emit_unwind(MacroAssembler& masm) {
  masm.build_frame();
  masm.mov(qword[BROMO_THREAD(exit_frame)], rbp);
  masm.sub(rsp, sizeof(CatchPoint));
  masm.and_(rsp, -16);
  masm.mov(rsi, rsp);
  masm.call_with_thread(unwind);
  masm.mov(masm.scratch, qword[rsp + offsetof(CatchPoint, pc)]);
  masm.mov(rbp, qword[rsp + offsetof(CatchPoint, fp)]);
  masm.mov(rsp, qword[rsp + offsetof(CatchPoint, sp)]);
  masm.jmp(masm.scratch);
}

// It leaves r12 to r14 alone, as C++ does. The interpreter counts on that.
void emit_call_runtime(MacroAssembler& masm) {
  masm.build_frame();
  masm.mov(qword[BROMO_THREAD(exit_frame)], rbp);
  masm.mov(rbx, qword[BROMO_THREAD(handle_top)]);
  masm.and_(rsp, -16);
  masm.mov(rdi, r15);
  masm.call(masm.scratch);
  masm.mov(qword[BROMO_THREAD(handle_top)], rbx);
  masm.return_or_throw();
}

void emit_call_java(MacroAssembler& masm) {
  const std::array callee_saved{rbx, r12, r13, r14, r15};
  const Reg64 slots = masm.scratch;
  Label push_next;
  Label pushed;
  masm.build_frame();
  masm.push(qword[rdi + offsetof(ThreadLocals, exit_frame)]);
  for (const Reg64& reg : callee_saved) masm.push(reg);
  masm.mov(r15, rdi);
  masm.mov(rax, rsi);
  masm.mov(slots, rdx);

  masm.mov(edx, kRegisterSlots);
  masm.L(push_next);
  masm.cmp(rdx, rcx);
  masm.jae(pushed, kShort);
  masm.push(qword[slots + rdx * kSlotSize]);
  masm.inc(edx);
  masm.jmp(push_next);
  masm.L(pushed);
  for (int i = 0; i < kRegisterSlots; i++) {
    masm.mov(reg64(kArgumentRegisters[i]), qword[slots + i * kSlotSize]);
  }
  masm.call_method_unless_traced();

  masm.mov(rcx, qword[frame_word(kPreviousExitFrame)]);
  masm.mov(qword[BROMO_THREAD(exit_frame)], rcx);
  int offset = kPreviousExitFrame;
  for (const Reg64& reg : callee_saved) masm.mov(reg, qword[frame_word(offset -= kSlotSize)]);
  masm.leave();
  masm.ret();
}

void emit_prepare_entry(MacroAssembler& masm) { go_to_chosen_entry(masm, prepare_entry); }

void call_builtin_function(MacroAssembler& masm) {
  build_native_frame(masm);
  prepare_native_call(masm, 0);
  masm.mov(rdi, r15);
  masm.lea(rsi, ptr[frame_slot(0)]);
  masm.call(masm.scratch);
}

void emit_call_builtin(MacroAssembler& masm) {
  call_builtin_function(masm);
  return_from_native_frame(masm);
}

void emit_call_builtin_or_body(MacroAssembler& masm) {
  Label declined;
  call_builtin_function(masm);
  masm.cmp(rax, static_cast<int32_t>(address_of(run_own_body())));
  masm.je(declined);
  return_from_native_frame(masm);
  masm.L(declined);
  undo_native_frame(masm);
  // If the interpreter found the method hot, it would go back to its entry.
  masm.mov(dword[rax + offsetof(Method, budget)], INT32_MAX);
  masm.jump_to_stub(stubs.interpret);
}

// JLS 12.6.1: an object becomes finalisable when this constructor completes.
void emit_construct_object(MacroAssembler& masm) {
  Label has_finalizer;
  ObjectEmitter(masm).load_class(rax, rdi);
  masm.cmp(byte[rax + offsetof(Class, has_finalizer)], 0);
  masm.jne(has_finalizer, kShort);
  masm.ret();
  masm.L(has_finalizer);
  masm.mov(rsi, rdi);
  masm.jump_to_runtime(runtime::register_finalizer);
}

void emit_call_replacement(MacroAssembler& masm) {
  masm.mov(rax, qword[rax + offsetof(Method, lazy_data)]);
  masm.mov(eax, dword[rax + offsetof(MethodData, replacement)]);
  masm.jump_to_method();
}

Address generate(CodeKind kind, void (*emit)(MacroAssembler&)) {
  MacroAssembler masm(kStubCapacity);
  emit(masm);
  Address code = masm.install(kind);
  BROMO_CHECK(code != 0);
  return code;
}

}  // namespace

void generate_stubs() {
  stubs.unwind = generate(CodeKind::kStub, emit_unwind);
  stubs.call_runtime = generate(CodeKind::kStub, emit_call_runtime);
  stubs.call_java = generate(CodeKind::kEntry, emit_call_java);
  stubs.prepare_entry = generate(CodeKind::kNative, emit_prepare_entry);
  stubs.call_builtin = generate(CodeKind::kNative, emit_call_builtin);
  stubs.call_replacement = generate(CodeKind::kStub, emit_call_replacement);
  stubs.construct_object = generate(CodeKind::kStub, emit_construct_object);
  if (has_snapshot_barrier()) stubs.log_for_snapshot = generate_snapshot_stub();
}

Address builtin_stub_for(const Method& method, BuiltinFunction function) {
  MacroAssembler masm(kStubCapacity);
  masm.load_function(masm.scratch, reinterpret_cast<void*>(function));
  if (!method.flags.is_native() && method.return_type == BasicType::kReference) {
    emit_call_builtin_or_body(masm);
    return masm.install(CodeKind::kNative);
  }
  masm.jump_to_stub(stubs.call_builtin);
  return masm.install(CodeKind::kStub);
}

}  // namespace bromo
