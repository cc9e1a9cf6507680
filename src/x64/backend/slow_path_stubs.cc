#include "x64/backend/slow_path_stubs.h"

#include <array>
#include <ranges>
#include <utility>
#include <vector>

#include "arch/frame_layout.h"
#include "code/stubs.h"
#include "compiler/tiering/policy.h"
#include "model/receiver_counts.h"
#include "runtime/compiled/deoptimization.h"
#include "runtime/runtime_calls.h"
#include "threads/monitor.h"
#include "threads/pause_fence.h"
#include "threads/plain_release.h"
#include "x64/backend/profiling_stubs.h"
#include "x64/stubs/native_frame.h"
#include "x64/stubs/saved_registers.h"

namespace bromo {
namespace {

using namespace Xbyak::util;
using namespace frame_layout;

SlowPathStubs generated;
TieringPolicy* tiering = nullptr;

Address on_enter(Thread& thread, Method* method) {
  runtime::poll(thread);
  if (!thread.has_pending_exception() && method->budget < 0) tiering->on_hot_call(thread, *method);
  // A debugger may have begun to follow the thread during the poll.
  if (thread.call_diversion != 0) return thread.call_diversion;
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

void on_third_class(Thread& /*thread*/, const Class* cls, uint32_t* cells) {
  if (ReceiverCounts* counts = ReceiverCounts::of(cells)) counts->add(cls, 1);
}

const Resumption* on_deoptimize(Thread& thread) {
  tiering->on_deoptimization(thread, Frame::top(thread));
  return &deoptimize(thread, SavedRegisters::below(thread.exit_frame));
}

class StubGenerator : MacroAssembler {
 public:
  StubGenerator() : MacroAssembler(16 * kKB) {}

  bool generate() {
    emit_deoptimization();
    emit_profiling();
    begin(generated.poll);
    emit_saving_call(runtime::poll);
    begin(generated.count_down);
    emit_saving_call(on_count_down);
    begin(generated.new_instance);
    emit_saving_call(runtime::new_instance);
    begin(generated.new_array);
    emit_saving_call(runtime::new_array, 1);
    begin(generated.enter_monitor);
    emit_reenter_monitor();
    emit_saving_call(runtime::enter_monitor);
    begin(generated.release_lock);
    emit_release_lock();  // It goes on into the next.
    begin(generated.wake_contender);
    emit_saving_call(on_wake);

    Address start = install(CodeKind::kStub);
    if (start == 0) return false;
    for (auto [stub, offset] : entries_) *stub = start + offset;
    return true;
  }

 private:
  // `stub` will get the address of the code that follows.
  void begin(Address& stub) { entries_.emplace_back(&stub, getSize()); }

  // Passes the thread, the scratch register and what was pushed, and returns from the stub.
  template <typename Function>
  void emit_saving_call(Function* function, int pushed_arguments = 0) {
    save_registers(*this);
    mov(rsi, scratch);
    if (pushed_arguments > 0) mov(rdx, qword[rbp + kCallerSp]);
    mov(rbx, qword[BROMO_THREAD(handle_top)]);
    call_with_thread(function);
    mov(qword[BROMO_THREAD(handle_top)], rbx);
    cmp(qword[BROMO_THREAD(pending_exception)], 0);
    jne(deoptimize_with_saved_registers_);
    mov(scratch, rax);
    restore_registers(*this);
    ret(pushed_arguments * kSlotSize);
  }

  // Returns if the object is anywhere on the lock stack, and there is room for it again.
  void emit_reenter_monitor() {
    Label next;
    Label give_up;
    const std::array borrowed{rax, rcx, rdx};
    auto give_back = [&] {
      for (const Reg64& reg : std::views::reverse(borrowed)) pop(reg);
    };
    for (const Reg64& reg : borrowed) push(reg);
    mov(rax, qword[BROMO_THREAD(locks)]);
    mov(ecx, dword[BROMO_THREAD(lock_count)]);
    cmp(ecx, dword[BROMO_THREAD(lock_capacity)]);
    jae(give_up, T_SHORT);
    L(next);
    dec(ecx);
    js(give_up, T_SHORT);
    mov(rdx, qword[rax + rcx * sizeof(Address)]);
    xor_(rdx, scratch);
    cmp(rdx, monitor::kReentered);
    ja(next);
    mov(ecx, dword[BROMO_THREAD(lock_count)]);
    or_(scratch, monitor::kReentered);
    mov(qword[rax + rcx * sizeof(Address)], scratch);
    inc(dword[BROMO_THREAD(lock_count)]);
    give_back();
    ret();
    L(give_up);
    give_back();
  }

  // Returns unless there is a contender to wake.
  void emit_release_lock() {
    Label done;
    Label contended;
    lock();
    and_(dword[scratch], ~static_cast<uint32_t>(header::kLocked));
    test(byte[scratch], header::kContended);
    jnz(contended);
    load_function(scratch, &plain_release::releases_before_allowing);
    cmp(dword[scratch], 0);
    jle(done);
    dec(dword[scratch]);
    jnz(done);
    emit_saving_call(pause_fence::switch_soon);
    L(done);
    ret();
    L(contended);
  }

  void emit_deoptimization() {
    begin(stubs.deoptimize_and_throw);
    mov(qword[BROMO_THREAD(pending_exception)], reg64(kResultRegister));
    begin(stubs.deoptimize_on_return);
    push(qword[rbp + kOriginalReturnAddress]);
    begin(generated.trap);
    save_registers(*this);
    L(deoptimize_with_saved_registers_);
    call_with_thread(on_deoptimize);
    resume_elsewhere();
  }

  void emit_profiling() {
    Label start_counting;
    begin(generated.profile_class);
    emit_class_profiling(*this);
    begin(generated.profile_receiver);
    emit_receiver_profiling(*this, start_counting);
    L(start_counting);
    emit_saving_call(on_third_class, 1);
  }

  std::vector<std::pair<Address*, size_t>> entries_;  // Each stub, and its offset.
  Label deoptimize_with_saved_registers_;
};

Address generate_enter_stub() {
  MacroAssembler masm(kKB);
  go_to_chosen_entry(masm, on_enter);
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
