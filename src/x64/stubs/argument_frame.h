// The start that interpreter frames and native frames share: the method, the height of the lock
// stack, and the arguments in their slots. See arch/frame_layout.h.
#pragma once

#include "arch/frame_layout.h"
#include "x64/macro_assembler.h"

namespace bromo {

inline RegExp frame_word(int offset) { return Xbyak::util::rbp + offset; }
inline RegExp frame_slot(uint32_t index) { return frame_word(frame_layout::slot_offset(index)); }

// At a method's entry. `slot_count_offset` is that of the 16-bit field of Method that says how many
// slots to make room for. Changes r12 to r14, and no other register.
void build_argument_frame(MacroAssembler& masm, size_t slot_count_offset);
// The same for code that knows how many arguments it has, and needs no other slots. Changes r12.
void build_frame_of_arguments(MacroAssembler& masm, int argument_slots);
// The reverse: leaves things as they were at the entry, but for the objects that have moved.
void undo_argument_frame(MacroAssembler& masm);

// Enters the monitor of the frame's method: its receiver's, or if it is static, its class's.
void enter_method_monitor(MacroAssembler& masm);

}  // namespace bromo
