// The compiler's x86-64 back end, as the rest of the VM sees it.
#pragma once

#include "runtime/method_entry.h"

namespace bromo {

// Returns the value for EntryServices::tiering, which is null if the options say to interpret.
// Cheap: stubs and threads are made when the first method turns hot.
Tiering* start_compiler();
// Makes the stubs that compiled code calls. False if there can be no compiled code.
bool prepare_backend();

}  // namespace bromo
