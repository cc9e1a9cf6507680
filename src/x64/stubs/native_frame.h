// The frame of a method whose body is C or C++: a builtin, a JNI function or a downcall.
#pragma once

#include "model/method.h"
#include "threads/thread.h"
#include "x64/macro_assembler.h"

namespace bromo {

// At a method's entry. Keeps the scratch register.
void build_native_frame(MacroAssembler& masm);
void build_native_frame(MacroAssembler& masm, int argument_slots);
// The reverse. See undo_argument_frame.
void undo_native_frame(MacroAssembler& masm);
// At a method's entry: asks `choose` where the call goes, and goes there. Meanwhile a native frame
// holds the arguments, so the collector sees them.
void go_to_chosen_entry(MacroAssembler& masm, Address (*choose)(Thread&, Method*));
// Makes the frame the thread's innermost for stack walks, and aligns the stack for a C call that
// passes this many words on it.
void prepare_native_call(MacroAssembler& masm, int stack_words);
// Around a call during which the world may stop. See threads/safepoint.cc. The second keeps only
// the registers that C keeps.
void become_safe(MacroAssembler& masm);
void become_running(MacroAssembler& masm);
// Frees the method's handles, and returns rax or throws the pending exception.
void return_from_native_frame(MacroAssembler& masm);
// The same, without telling a debugger.
void return_from_hidden_frame(MacroAssembler& masm);

}  // namespace bromo
