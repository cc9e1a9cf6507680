// Register allocation: a linear scan that splits a value's life wherever that pays.
//
//  1. next_uses.cc finds what is live, and how soon it is needed.
//  2. linear_scan.cc walks the instructions once, and evicts what is needed last. Each block starts
//     from the registers of its most frequent predecessor (block_entry.cc), so a rare path pays for
//     its own calls, and a loop starts with what it uses already in registers.
//  3. Each value is then stored either wherever it was evicted or once at its definition, whichever
//     runs less often.
//  4. stack_slots.cc shares slots between values, and lists the references at each safepoint.
//
// Paper: Traub, Holloway and Smith, "Quality and Speed in Linear-scan Register Allocation" (1998).
#pragma once

#include <string>

#include "compiler/regalloc/lir.h"

namespace bromo::lir {

void allocate_registers(Function& function);

// Runs the allocated code symbolically. Returns what is wrong with it, or nothing.
std::string verify_allocation(const Function& function);

}  // namespace bromo::lir
