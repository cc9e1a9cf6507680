// The type of each slot of an interpreter frame, so that a debugger can show its value.
#pragma once

#include <string>

#include "classfile/shape.h"

namespace bromo::inspector {

inline constexpr char kUnusedSlot = '-';  // Also the second slot of a long or a double.

// A letter for each local and then each operand, just before the instruction at `bci`: I, J, F, D,
// A for a reference, or kUnusedSlot. Empty if that instruction is never reached.
std::string slot_types(const ClassShape& shape, const MethodShape& method, Bci bci);

}  // namespace bromo::inspector
