// Gives a stack slot to each value that is ever at home, and lists the slots that hold references
// at each safepoint.
#pragma once

#include <span>

#include "compiler/regalloc/next_uses.h"

namespace bromo::lir {

// A reference whose slot, if it has one, is out of date at a safepoint.
struct StaleSlot {
  uint32_t instruction;
  Value value;
};

// On entry, ValueInfo::slot is anything but kNoSlot for the values that need one.
void assign_stack_slots(Function& function, std::span<const BlockUses> uses,
                        std::span<const StaleSlot> stale_slots);

}  // namespace bromo::lir
