#include "x64/backend/slow_path_stubs.h"

#include <array>
#include <ranges>

#include "code/stubs.h"
#include "compiler/tiering/policy.h"
#include "model/receiver_counts.h"
#include "runtime/compiled/deoptimization.h"
#include "runtime/runtime_calls.h"
#include "threads/monitor.h"
#include "threads/pause_fence.h"
#include "threads/plain_release.h"
#include "x64/stubs/argument_frame.h"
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
    Label trap, on_return, and_throw;  // NOLINT(readability-isolate-declaration)
    Label profile_class, profile_receiver,
        start_counting;  // NOLINT(readability-isolate-declaration)
    emit_deoptimization(trap, on_return, and_throw);
    emit_profile_class(profile_class, nullptr);
    emit_profile_class(profile_receiver, &start_counting);
    L(start_counting);
    emit_saving_call(reinterpret_cast<const void*>(on_third_class), 1);
    std::vector<std::pair<Address*, size_t>> offsets;
    auto add_stub = [&](Address& stub, auto* function, int pushed_arguments = 0) {
      offsets.emplace_back(&stub, getSize());
      emit_saving_call(reinterpret_cast<const void*>(function), pushed_arguments);
    };
    add_stub(generated.poll, runtime::poll);
    add_stub(generated.count_down, on_count_down);
    add_stub(generated.new_instance, runtime::new_instance);
    add_stub(generated.new_array, runtime::new_array, 1);
    offsets.emplace_back(&generated.enter_monitor, getSize());
    emit_reenter_monitor();
    emit_saving_call(reinterpret_cast<const void*>(runtime::enter_monitor), 0);
    offsets.emplace_back(&generated.release_lock, getSize());
    emit_release_lock();  // It goes on into the next.
    add_stub(generated.wake_contender, on_wake);

    Address start = install(CodeKind::kStub);
    if (start == 0) return false;
    for (auto [stub, offset] : offsets) *stub = start + offset;
    generated.trap = address_in(start, trap);
    generated.profile_class = address_in(start, profile_class);
    generated.profile_receiver = address_in(start, profile_receiver);
    stubs.deoptimize_on_return = address_in(start, on_return);
    stubs.deoptimize_and_throw = address_in(start, and_throw);
    return true;
  }

 private:
  void call_with_thread(const void* function) {
    mov(rdi, reg64(kThreadRegister));
    load_function(rax, function);
    call(rax);
  }

  void emit_saving_call(const void* function, int pushed_arguments) {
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
    Label next, give_up;  // NOLINT(readability-isolate-declaration)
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
    Label done, contended;  // NOLINT(readability-isolate-declaration)
    lock();
    and_(dword[scratch], ~static_cast<uint32_t>(header::kLocked));
    test(byte[scratch], header::kContended);
    jnz(contended);
    load_function(scratch, &plain_release::releases_before_allowing);
    cmp(dword[scratch], 0);
    jle(done);
    dec(dword[scratch]);
    jnz(done);
    emit_saving_call(reinterpret_cast<const void*>(pause_fence::switch_soon), 0);
    L(done);
    ret();
    L(contended);
  }

  void emit_deoptimization(Label& trap, Label& on_return, Label& and_throw) {
    L(and_throw);
    mov(qword[BROMO_THREAD(pending_exception)], reg64(kResultRegister));
    L(on_return);
    push(qword[rbp + kOriginalReturnAddress]);
    L(trap);
    save_registers(*this);
    L(deoptimize_with_saved_registers_);
    call_with_thread(reinterpret_cast<const void*>(on_deoptimize));
    resume_elsewhere();
  }

  Xbyak::Address cell(uint32_t index) const { return dword[rax + index * sizeof(uint32_t)]; }

  // See model/profile.h. The second cell is read once and written whole, since threads race for it.
  // A call's third class goes to `start_counting`, if that is given, with the stack as it came.
  void emit_profile_class(Label& entry, const Label* start_counting) {
    Label null, has_first, has_second, has_counts, done;  // NOLINT(readability-isolate-declaration)
    L(entry);
    push(rax);
    push(rcx);
    mov(rax, qword[rsp + 3 * kSlotSize]);
    test(scratch32, scratch32);
    jz(null, T_SHORT);
    cmp(cell(Profile::kFirstClass), 0);
    jne(has_first, T_SHORT);
    mov(cell(Profile::kFirstClass), scratch32);
    L(done);
    pop(rcx);
    pop(rax);
    ret(kSlotSize);

    L(null);
    or_(cell(Profile::kSecondClass), Profile::kSawNull);
    jmp(done);
    L(has_first);
    inc(cell(Profile::kMisses));
    mov(ecx, cell(Profile::kSecondClass));
    test(ecx, Profile::kHasCounts);
    jnz(has_counts, T_SHORT);
    test(ecx, header::kClassMask);
    jnz(has_second, T_SHORT);
    or_(ecx, scratch32);
    mov(cell(Profile::kSecondClass), ecx);
    L(has_second);
    and_(ecx, header::kClassMask);
    cmp(ecx, scratch32);
    je(done);
    if (start_counting == nullptr) {
      or_(cell(Profile::kSecondClass), Profile::kSawMoreClasses);
      L(has_counts);
      return jmp(done);
    }
    pop(rcx);
    pop(rax);
    jmp(*start_counting);
    L(has_counts);
    emit_count_receiver(done);
  }

  // ReceiverCounts::add, for the table in the second cell, which is in ecx.
  void emit_count_receiver(const Label& done) {
    using Entry = ReceiverCounts::Entry;
    Label next, found, claim;  // NOLINT(readability-isolate-declaration)
    and_(ecx, -static_cast<int>(alignof(ReceiverCounts)));
    lea(rax, ptr[rcx + offsetof(ReceiverCounts, others)]);
    L(next);
    cmp(dword[rcx + offsetof(Entry, cls)], scratch32);
    je(found, T_SHORT);
    cmp(dword[rcx + offsetof(Entry, cls)], 0);
    je(claim, T_SHORT);
    add(rcx, sizeof(Entry));
    cmp(rcx, rax);
    jb(next);
    inc(dword[rax]);
    jmp(done);
    L(claim);
    mov(dword[rcx + offsetof(Entry, cls)], scratch32);
    L(found);
    inc(dword[rcx + offsetof(Entry, count)]);
    jmp(done);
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
