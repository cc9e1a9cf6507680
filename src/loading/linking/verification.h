// Runs the verifier (JVMS 4.10) on a loaded class.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// May load other classes through the class's loader. Throws VerifyError or ClassFormatError.
Result<void> verify(Thread& thread, Class& cls);

}  // namespace bromo
