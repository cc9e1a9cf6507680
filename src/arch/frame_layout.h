// Stack frames, as byte offsets from their frame pointer. Every frame starts with
// `push rbp; mov rbp, rsp` and ends with `leave; ret`, so one chain links them all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bromo::frame_layout {

inline constexpr int kSlotSize = 8;

inline constexpr int kCallerFp = 0;
inline constexpr int kReturnAddress = 8;
inline constexpr int kCallerSp = 16;

// Interpreter frames. Locals and then the operand stack grow downwards from kFirstLocal, and rsp is
// the top of the operand stack. A long or double is in the first of its two slots.
// Native frames have the same form, with their arguments as their locals.
inline constexpr int kMethod = -8;              // 32 bits.
inline constexpr int kLockCountAtEntry = -4;    // 32 bits: the height of the thread's lock stack.
inline constexpr int kBytecodePointer = -16;    // The current instruction, whenever it calls out.
inline constexpr int kCallArgumentSlots = -24;  // 32 bits: what the call in progress will pop,
inline constexpr int kCallResultSlots = -20;    // 32 bits: and what it will push.
inline constexpr int kHandleTopAtEntry = -16;   // Native frames only.
inline constexpr int kFirstLocal = -32;

constexpr int slot_offset(uint32_t slot) {
  return kFirstLocal - static_cast<int>(slot) * kSlotSize;
}

// Compiled frames. When a frame is marked for deoptimisation, the address at which it would resume
// becomes Stubs::deoptimize_on_return, and the original one is kept here.
inline constexpr int kOriginalReturnAddress = -8;

// Entry frames, through which C++ calls Java.
inline constexpr int kPreviousExitFrame = -8;

// Stack that Java frames leave unused, for the VM, native code and signal handlers. A compiled
// frame is at most kMaxCompiledFrameSize, so it can be built before the limit is checked.
inline constexpr size_t kStackReserve = size_t{96} * 1024;
inline constexpr size_t kMaxCompiledFrameSize = size_t{16} * 1024;

}  // namespace bromo::frame_layout
