// The conversions that reflection applies to primitive arguments and array elements (JLS 5.1.2).
#pragma once

#include "objects/boxes.h"
#include "threads/thread.h"

namespace bromo {

// An identity or widening conversion. Throws IllegalArgumentException for any other.
Result<Primitive> widen(Thread& thread, Primitive value, BasicType to);
// Unboxes first.
Result<Primitive> unbox_and_widen(Thread& thread, Object* box, BasicType to);

Thrown raise_argument_mismatch(Thread& thread);

}  // namespace bromo
