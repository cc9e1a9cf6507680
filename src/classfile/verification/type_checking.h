// Verification against a StackMapTable.
#pragma once

#include "classfile/verification/method_context.h"

namespace bromo::verification {

// JVMS 4.10.1, for a method that meets the static constraints. The class file states the frame
// wherever paths meet, so one walk through the code checks them all.
void check_types(MethodContext& context);

}  // namespace bromo::verification
