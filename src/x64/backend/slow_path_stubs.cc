#include "x64/backend/slow_path_stubs.h"

#include "code/stubs.h"
#include "compiler/tiering/policy.h"
#include "runtime/compiled/deoptimization.h"
#include "runtime/runtime_calls.h"
#include "x64/stubs/argument_frame.h"
#include "x64/stubs/native_frame.h"

namespace bromo {
namespace {

using namespace Xbyak::util;
using namespace frame_layout;

SlowPathStubs generated;
TieringPolicy* tiering = nullptr;

Address on_enter(Thread& thread, Method* method) {
  runtime::poll(thread);
  if (!thread.has_pending_exception() && method->budget < 0) tiering->on_hot_call(thread, *method);
  // Compiled code would fail its poll again. See runtime/stack_overflow.h.
  return thread.stack_limit == thread.normal_stack_limit() ? method->entry.load() : stubs.interpret;
}

void on_count_down(Thread& thread) {
  runtime::poll(thread);
  Frame frame = Frame::top(thread);
  if (!thread.has_pending_exception() && frame.compiled().method().budget < 0) {
    tiering->on_hot_compiled_loop(thread, frame);
  }
}

void on_wake(Thread& /*thread*/, Object* object) { runtime::wake_contender(object); }

const Resumption* on_deoptimize(Thread& thread) {
  tiering->on_deoptimization(thread, Frame::top(thread));
  return &deoptimize(thread, SavedRegisters::below(thread.exit_frame));
}

class StubGenerator : MacroAssembler {
 public:
  StubGenerator() : MacroAssembler(16 * kKB) {}

  bool generate() {
    Label trap, on_return, and_throw, profile;  // NOLINT(readability-isolate-declaration)
    emit_deoptimization(trap, on_return, and_throw);
    emit_profile_class(profile);
    std::vector<std::pair<Address*, size_t>> offsets;
    auto add_stub = [&](Address& stub, auto* function, int pushed_arguments = 0) {
      offsets.emplace_back(&stub, getSize());
      emit_saving_call(reinterpret_cast<const void*>(function), pushed_arguments);
    };
    add_stub(generated.poll, runtime::poll);
    add_stub(generated.count_down, on_count_down);
    add_stub(generated.new_instance, runtime::new_instance);
    add_stub(generated.new_array, runtime::new_array, 1);
    add_stub(generated.enter_monitor, runtime::enter_monitor);
    add_stub(generated.wake_contender, on_wake);

    Address start = install(CodeKind::kStub);
    if (start == 0) return false;
    for (auto [stub, offset] : offsets) *stub = start + offset;
    generated.trap = address_in(start, trap);
    generated.profile_class = address_in(start, profile);
    stubs.deoptimize_on_return = address_in(start, on_return);
    stubs.deoptimize_and_throw = address_in(start, and_throw);
    return true;
  }

 private:
  Xbyak::Address saved(int index) const {
    return qword[rbp - sizeof(SavedRegisters) + index * sizeof(uint64_t)];
  }

  static bool is_kept(int index) {
    auto gpr = static_cast<Gpr>(index);
    return gpr != Gpr::kRsp && gpr != Gpr::kRbp && gpr != kThreadRegister &&
           gpr != kScratchRegister;
  }

  void save_registers() {
    build_frame();
    sub(rsp, sizeof(SavedRegisters));
    for (int i = 0; i < kGprCount; i++) {
      if (is_kept(i)) mov(saved(i), Reg64(i));
    }
    for (int i = 0; i < kXmmCount; i++) movsd(saved(kGprCount + i), Xmm(i));
    mov(qword[BROMO_THREAD(exit_frame)], rbp);
    and_(rsp, -16);
  }

  void restore_registers() {
    for (int i = 0; i < kGprCount; i++) {
      if (is_kept(i)) mov(Reg64(i), saved(i));
    }
    for (int i = 0; i < kXmmCount; i++) movsd(Xmm(i), saved(kGprCount + i));
    leave();
  }

  void call_with_thread(const void* function) {
    mov(rdi, reg64(kThreadRegister));
    load_function(rax, function);
    call(rax);
  }

  void emit_saving_call(const void* function, int pushed_arguments) {
    save_registers();
    mov(rsi, scratch);
    if (pushed_arguments > 0) mov(rdx, qword[rbp + kCallerSp]);
    mov(rbx, qword[BROMO_THREAD(handle_top)]);
    call_with_thread(function);
    mov(qword[BROMO_THREAD(handle_top)], rbx);
    cmp(qword[BROMO_THREAD(pending_exception)], 0);
    jne(deoptimize_with_saved_registers_);
    mov(scratch, rax);
    restore_registers();
    ret(pushed_arguments * kSlotSize);
  }

  void emit_deoptimization(Label& trap, Label& on_return, Label& and_throw) {
    L(and_throw);
    mov(qword[BROMO_THREAD(pending_exception)], reg64(kResultRegister));
    L(on_return);
    push(qword[rbp + kOriginalReturnAddress]);
    L(trap);
    save_registers();
    L(deoptimize_with_saved_registers_);
    call_with_thread(reinterpret_cast<const void*>(on_deoptimize));
    resume_elsewhere();
  }

  // See model/profile.h.
  void emit_profile_class(Label& entry) {
    auto cell = [&](uint32_t index) { return dword[rax + index * sizeof(uint32_t)]; };
    Label null, has_first, has_second, done;  // NOLINT(readability-isolate-declaration)
    L(entry);
    push(rax);
    mov(rax, qword[rsp + 2 * kSlotSize]);
    test(scratch32, scratch32);
    jz(null, T_SHORT);
    cmp(cell(Profile::kFirstClass), 0);
    jne(has_first, T_SHORT);
    mov(cell(Profile::kFirstClass), scratch32);
    jmp(done, T_SHORT);
    L(null);
    or_(cell(Profile::kSecondClass), Profile::kSawNull);
    jmp(done, T_SHORT);
    L(has_first);
    inc(cell(Profile::kMisses));
    test(cell(Profile::kSecondClass), header::kClassMask);
    jnz(has_second, T_SHORT);
    // Not `or`, with which two threads could merge two classes.
    push(rcx);
    mov(ecx, cell(Profile::kSecondClass));
    and_(ecx, ~header::kClassMask);
    or_(ecx, scratch32);
    mov(cell(Profile::kSecondClass), ecx);
    pop(rcx);
    L(has_second);
    xor_(scratch32, cell(Profile::kSecondClass));
    test(scratch32, header::kClassMask);
    jz(done, T_SHORT);
    or_(cell(Profile::kSecondClass), Profile::kSawMoreClasses);
    L(done);
    pop(rax);
    ret(kSlotSize);
  }

  Label deoptimize_with_saved_registers_;
};

// Its frame holds the method's arguments, so the collector sees them.
Address generate_enter_stub() {
  MacroAssembler masm(kKB);
  build_native_frame(masm);
  masm.mov(esi, eax);
  masm.call_runtime(on_enter);
  masm.mov(masm.scratch, rax);
  undo_argument_frame(masm);
  masm.jmp(masm.scratch);
  return masm.install(CodeKind::kNative);
}

}  // namespace

bool generate_slow_path_stubs(TieringPolicy& policy) {
  tiering = &policy;
  generated.enter = generate_enter_stub();
  return generated.enter != 0 && StubGenerator().generate();
}

const SlowPathStubs& slow_path_stubs() { return generated; }

}  // namespace bromo
