// A method that starts in optimised code is not profiled in that run. So that it can still be
// compiled well, alone or inlined, its counts and traps are saved whenever they are used.
// Callers must be running.
#pragma once

#include "model/method.h"

namespace bromo::cache {

void save_profile(Method& method);
// Adds what was saved to what the method has.
void add_saved_profile(Method& method);

}  // namespace bromo::cache
