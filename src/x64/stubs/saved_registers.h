// The frame of a stub that compiled code calls on a slow path. See SavedRegisters.
#pragma once

#include "x64/macro_assembler.h"

namespace bromo {

// Builds the frame, makes it the thread's exit frame, and aligns the stack.
void save_registers(MacroAssembler& masm);
// Leaves the frame. Keeps the scratch register.
void restore_registers(MacroAssembler& masm);

}  // namespace bromo
