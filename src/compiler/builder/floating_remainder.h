// `frem` and `drem`, which the processor has no quick instruction for.
#pragma once

#include "compiler/simplify/emitter.h"

namespace bromo::ir {

Node* floating_remainder(Emitter& emit, Node* dividend, Node* divisor);

}  // namespace bromo::ir
