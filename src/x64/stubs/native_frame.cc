#include "x64/stubs/native_frame.h"

#include "code/stubs.h"
#include "model/method.h"
#include "runtime/stepping.h"
#include "threads/thread.h"
#include "x64/stubs/argument_frame.h"

namespace bromo {

using namespace Xbyak::util;
using namespace frame_layout;

void build_native_frame(MacroAssembler& masm) {
  build_argument_frame(masm, offsetof(Method, argument_slots));
  masm.mov(r12, qword[BROMO_THREAD(handle_top)]);
  masm.mov(qword[frame_word(kHandleTopAtEntry)], r12);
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

void return_from_native_frame(MacroAssembler& masm) {
  Label thrown;
  Label traced;
  Label reported;
  masm.mov(rcx, qword[frame_word(kHandleTopAtEntry)]);
  masm.mov(qword[BROMO_THREAD(handle_top)], rcx);
  masm.cmp(qword[BROMO_THREAD(call_diversion)], 0);
  masm.jne(traced, masm.T_SHORT);
  masm.L(reported);
  masm.leave();
  masm.cmp(qword[BROMO_THREAD(pending_exception)], 0);
  masm.jne(thrown, masm.T_SHORT);
  masm.ret();
  masm.L(thrown);
  masm.jump_to_stub(stubs.unwind);
  masm.L(traced);
  masm.mov(rsi, rax);
  masm.call_runtime(runtime::report_native_return);
  masm.jmp(reported);
}

}  // namespace bromo
