// The classes that have no class file: primitive types and arrays (JVMS 5.3.3).
#pragma once

#include "threads/thread.h"

namespace bromo {

// Makes the primitive types and their arrays, and loads the supertypes of all arrays.
Result<void> create_primitive_classes(Thread& thread);

}  // namespace bromo
