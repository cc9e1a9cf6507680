// JVMS 5.4.3: a resolution that failed with a LinkageError fails in the same way ever after.
// resolution.h has the functions that throw.
#pragma once

#include <cstdint>

#include "model/class.h"

namespace bromo {

// `entry` is an index into Class::resolved. False if it had failed before. Reaches no safepoint.
bool record_resolution_error(Class& from, uint32_t entry, Object* error);

}  // namespace bromo
