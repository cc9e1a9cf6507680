// Verification of the old classes that have no StackMapTable.
#pragma once

#include "classfile/verification/method_context.h"

namespace bromo::verification {

// JVMS 4.10.2, for a method that meets the static constraints. Frames are merged wherever paths
// meet, until none changes.
void infer_types(MethodContext& context);

}  // namespace bromo::verification
