// The interpreter, as the rest of the VM sees it.
#pragma once

namespace bromo {

// Generates the interpreter, and fills in its entries in `stubs`. The other stubs exist already.
void generate_interpreter();

}  // namespace bromo
