#include "x64/stubs/native_frame.h"

#include "code/stubs.h"
#include "model/method.h"
#include "runtime/stepping.h"
#include "threads/pause_fence.h"
#include "threads/thread.h"
#include "x64/stubs/argument_frame.h"

namespace bromo {

using namespace Xbyak::util;
using namespace frame_layout;

namespace {

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;

void become_running_slowly(Thread* thread) { thread->become_running(); }

void note_handle_top(MacroAssembler& masm) {
  masm.mov(r12, qword[BROMO_THREAD(handle_top)]);
  masm.mov(qword[frame_word(kHandleTopAtEntry)], r12);
}

void free_handles(MacroAssembler& masm) {
  masm.mov(rcx, qword[frame_word(kHandleTopAtEntry)]);
  masm.mov(qword[BROMO_THREAD(handle_top)], rcx);
}

}  // namespace

void build_native_frame(MacroAssembler& masm) {
  build_argument_frame(masm, offsetof(Method, argument_slots));
  note_handle_top(masm);
}

void build_native_frame(MacroAssembler& masm, int argument_slots) {
  build_frame_of_arguments(masm, argument_slots);
  note_handle_top(masm);
}

void undo_native_frame(MacroAssembler& masm) {
  free_handles(masm);
  undo_argument_frame(masm);
}

void go_to_chosen_entry(MacroAssembler& masm, Address (*choose)(Thread&, Method*)) {
  build_native_frame(masm);
  masm.mov(esi, eax);
  masm.call_runtime(choose);
  masm.mov(masm.scratch, rax);
  undo_argument_frame(masm);
  masm.jmp(masm.scratch);
}

void prepare_native_call(MacroAssembler& masm, int stack_words) {
  // The two words that a call to a stub would have left.
  masm.lea(r13, ptr[masm.rip]);
  masm.push(r13);
  masm.push(rbp);
  masm.mov(qword[BROMO_THREAD(exit_frame)], rsp);
  if (stack_words > 0) masm.sub(rsp, stack_words * kSlotSize);
  masm.and_(rsp, -16);
}

void become_safe(MacroAssembler& masm) {
  masm.mov(dword[BROMO_THREAD(state)], to_number(ThreadState::kSafe));
}

void become_running(MacroAssembler& masm) {
  Label slow;
  Label running;
  masm.load_function(masm.scratch, &pause_fence::is_left_to_pauses);
  masm.cmp(byte[masm.scratch], 0);
  masm.je(slow, kShort);
  masm.mov(dword[BROMO_THREAD(state)], to_number(ThreadState::kRunning));
  masm.cmp(qword[BROMO_THREAD(poll_limit)], static_cast<int32_t>(Thread::kStopRequested));
  masm.jne(running, kShort);
  masm.L(slow);
  masm.mov(rdi, r15);
  masm.call_leaf(become_running_slowly);
  masm.L(running);
}

void return_from_native_frame(MacroAssembler& masm) {
  Label traced;
  Label reported;
  free_handles(masm);
  masm.cmp(qword[BROMO_THREAD(call_diversion)], 0);
  masm.jne(traced, kShort);
  masm.L(reported);
  masm.return_or_throw();
  masm.L(traced);
  masm.mov(rsi, rax);
  masm.call_runtime(runtime::report_native_return);
  masm.jmp(reported);
}

void return_from_hidden_frame(MacroAssembler& masm) {
  free_handles(masm);
  masm.return_or_throw();
}

}  // namespace bromo
