// Continuation.enterSpecial and Continuation.doYield. threads/mount.h shows the stack.
//
// The frame of enterSpecial is an entry frame whose previous exit frame is itself. So stack walks
// go on to its caller, and an exception stops at it, with no word of continuations in either.
#include <mutex>

#include "code/stubs.h"
#include "model/class.h"
#include "runtime/continuations/continuation_calls.h"
#include "runtime/continuations/switching_methods.h"
#include "runtime/continuations/thawing.h"
#include "x64/stubs/generators.h"
#include "x64/stubs/native_frame.h"
#include "x64/stubs/saved_registers.h"

namespace bromo {
namespace {

using namespace Xbyak::util;
using namespace frame_layout;

#define BROMO_MOUNT(member) \
  (rbp + (Mount::frame_offset() + static_cast<int>(offsetof(Mount, member))))

struct Entries {
  Address enter_special = 0, do_yield = 0;
};

// The end of Object.wait, in code that stack walks take for its native frame's.
Address generate_return_from_wait() {
  MacroAssembler masm(kKB);
  return_from_native_frame(masm);
  return masm.install(CodeKind::kNative);
}

class StubGenerator : MacroAssembler {
 public:
  StubGenerator(Method& enter, Address return_from_wait)
      : MacroAssembler(4 * kKB), enter_(enter), return_from_wait_(return_from_wait) {}

  Entries generate() {
    Label do_yield;
    Label leave_from_c;
    emit_enter();
    emit_return_to_mount();
    emit_resume();
    L(do_yield);
    emit_yield();
    L(leave_from_c);
    mov(r15, rdi);
    jmp(leave_innermost_);

    Address start = install(CodeKind::kEntry);
    if (start == 0) return {};
    stubs.return_to_mount = address_in(start, returned_);
    stubs.leave_mount = address_in(start, leave_from_c);
    return {start, address_in(start, do_yield)};
  }

 private:
  void copy(const Xbyak::Address& to, const Xbyak::Address& from) {
    Xbyak::Reg temp = scratch.changeBit(static_cast<int>(to.getBit()));
    mov(temp, from);
    mov(to, temp);
  }

  // To a caller that the processor's stack of return addresses cannot predict.
  void return_by_jump() {
    pop(scratch);
    jmp(scratch);
  }

  void restore_carrier() {
    copy(qword[BROMO_THREAD(mount)], qword[BROMO_MOUNT(outer)]);
    copy(qword[BROMO_THREAD(handle_top)], qword[BROMO_MOUNT(handle_top)]);
    copy(qword[BROMO_THREAD(pin_count)], qword[BROMO_MOUNT(pin_count)]);
  }

  // The arguments are the continuation, whether it has run before, and whether it is a thread's.
  void emit_enter() {
    build_frame();
    push(rbp);
    sub(rsp, sizeof(Mount));
    mov(qword[BROMO_MOUNT(carrier)], r15);
    mov(qword[BROMO_MOUNT(continuation)], rdi);
    mov(qword[BROMO_MOUNT(virtual_thread)], 0);
    mov(qword[BROMO_MOUNT(frozen_size)], 0);
    mov(byte[BROMO_MOUNT(is_virtual_thread)], dl);
    copy(qword[BROMO_MOUNT(outer)], qword[BROMO_THREAD(mount)]);
    copy(qword[BROMO_MOUNT(handle_top)], qword[BROMO_THREAD(handle_top)]);
    copy(qword[BROMO_MOUNT(pin_count)], qword[BROMO_THREAD(pin_count)]);
    copy(dword[BROMO_MOUNT(lock_count)], dword[BROMO_THREAD(lock_count)]);
    mov(qword[BROMO_THREAD(mount)], rsp);
    mov(qword[BROMO_THREAD(pin_count)], 0);
    test(esi, esi);
    jnz(resume_);
    load_address(eax, Relocation::Kind::kMethod, &enter_);
    call_method_unless_traced();
  }

  // With a result in rax, or an exception pending. The stack pointer is at the start of the gap.
  void emit_return_to_mount() {
    Label thrown;
    L(returned_);
    cmp(qword[BROMO_MOUNT(frozen_size)], 0);
    je(leave_);
    sub(rsp, kCallerSp);  // For the link to the frame that is thawed.
    push(rax);
    lea(rdi, ptr[rbp + Mount::frame_offset()]);
    call_leaf(thaw_more);
    pop(rax);
    pop(rbp);
    cmp(qword[BROMO_THREAD(pending_exception)], 0);
    jne(thrown, T_SHORT);
    return_by_jump();
    L(thrown);
    jump_to_stub(stubs.unwind);
  }

  void emit_resume() {
    Label too_deep;
    L(resume_);
    mov(rdi, rsp);
    call_leaf(room_to_resume);
    test(rax, rax);
    jz(too_deep);
    sub(rsp, rax);
    and_(rsp, -16);
    call_with_thread(runtime::resume);
    mov(rbp, qword[BROMO_THREAD(exit_frame)]);
    emit_return_to_top_frame();

    L(too_deep);
    call_runtime(runtime::refuse_to_resume);  // Its exception is caught by this very frame.
    jmp(leave_);
  }

  // As if from the stub that the frame had called. Its Suspension is in al.
  void emit_return_to_top_frame() {
    Label compiled_lock;
    Label wait;
    cmp(al, to_number(Suspension::kCompiledLock));
    je(compiled_lock, T_SHORT);
    cmp(al, to_number(Suspension::kWait));
    je(wait);
    xor_(eax, eax);
    leave();
    return_by_jump();
    L(compiled_lock);
    restore_registers(*this);
    ret();
    L(wait);
    leave();
    jump_to_stub(return_from_wait_);
  }

  void emit_yield() {
    Label pinned;
    build_frame();
    mov(qword[BROMO_THREAD(exit_frame)], rbp);
    and_(rsp, -16);
    call_with_thread(runtime::yield);
    test(eax, eax);
    jnz(pinned);
    L(leave_innermost_);
    mov(rbp, qword[BROMO_THREAD(mount)]);
    sub(rbp, Mount::frame_offset());
    restore_carrier();
    leave();
    ret();
    L(leave_);
    restore_carrier();
    L(pinned);
    return_or_throw();
  }

  Method& enter_;
  Address return_from_wait_;
  Label returned_, resume_;
  Label leave_, leave_innermost_;  // The mount of rbp, and that of the thread.
};

Entries entries_of(const Class& continuation) {
  static std::mutex mutex;
  static Entries entries;
  std::lock_guard lock(mutex);
  if (entries.enter_special != 0) return entries;
  Address return_from_wait = generate_return_from_wait();
  if (return_from_wait == 0) return {};
  Method* enter = continuation.find_method("enter", "(Ljdk/internal/vm/Continuation;Z)V");
  return entries = StubGenerator(*enter, return_from_wait).generate();
}

}  // namespace

Address continuation_stub_for(const Method& method) {
  Entries entries = entries_of(*method.holder);
  return is_continuation_yield(method) ? entries.do_yield : entries.enter_special;
}

}  // namespace bromo
