// The code of SlowPathStubs::profile_class and profile_receiver, which quick code calls for any
// class but the first that it saw. model/profile.h says what the cells hold.
#pragma once

#include "x64/macro_assembler.h"

namespace bromo {

void emit_class_profiling(MacroAssembler& masm);
// A call's third class goes to `start_counting`, with the registers and the stack as they came.
void emit_receiver_profiling(MacroAssembler& masm, const Label& start_counting);

}  // namespace bromo
