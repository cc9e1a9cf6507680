// The frame of a method whose body is C or C++: a builtin or a JNI function.
#pragma once

#include "x64/macro_assembler.h"

namespace bromo {

// At a method's entry. Keeps the scratch register.
void build_native_frame(MacroAssembler& masm);
// Makes the frame the thread's innermost for stack walks, and aligns the stack for a C call that
// passes this many words on it.
void prepare_native_call(MacroAssembler& masm, int stack_words);
// Frees the method's handles, and returns rax or throws the pending exception.
void return_from_native_frame(MacroAssembler& masm);

}  // namespace bromo
