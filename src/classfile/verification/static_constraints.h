// The first step of verifying a method.
#pragma once

#include "classfile/verification/method_context.h"

namespace bromo::verification {

// JVMS 4.9.1: all that can be checked without knowing types, in unreachable code too. Afterwards
// the instructions can be decoded, and their operands and the handlers' ranges can be trusted.
bool check_static_constraints(MethodContext& context);

}  // namespace bromo::verification
