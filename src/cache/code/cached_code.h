// Compiled code that outlives the run: the compiler's CodeMemory, on the store.
#pragma once

namespace bromo::cache {

// Does nothing if there is no cache. The heap is initialised, and no Java code has run.
void remember_code();

}  // namespace bromo::cache
