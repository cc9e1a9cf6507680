// Who is calling: the questions on which the library bases access checks and its choice of loader.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Reflection.getCallerClass, from that method's own frame. Null if native code made the call.
Result<Object*> caller_class(Thread& thread);

}  // namespace bromo
