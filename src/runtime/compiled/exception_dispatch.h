// Exceptions that reach compiled frames. runtime/unwinding.h declares find_compiled_handler.
#pragma once

#include "model/class.h"
#include "threads/frame.h"

namespace bromo {

// False if no handler of the frame's methods, inlined ones included, takes such an exception.
// A monitor that is left held counts as one, since it replaces the exception (JVMS 6.5, athrow).
bool may_catch(const Frame& frame, const Class& exception);

}  // namespace bromo
