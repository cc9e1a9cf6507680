// Which compiled code relies on which changeable facts. Callers must be running.
#pragma once

#include "code/compiled_method.h"

namespace bromo::dependency_table {

// Checks and registers in one step, so no change can fall between the two.
bool add_if_facts_hold(CompiledMethod& code);
// Does nothing if the code is not registered.
void remove(CompiledMethod& code);

}  // namespace bromo::dependency_table
