// Reads the library's description of a foreign call.
#pragma once

#include "model/object.h"
#include "runtime/foreign_call.h"

namespace bromo {

// `type` is a MethodType. The arrays have a VMStorage for each of its parameters, and for each
// register of the result. Never reaches a safepoint.
ForeignCall read_foreign_call(Object* type, Array* argument_places, Array* result_places);

}  // namespace bromo
