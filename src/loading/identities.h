// A class's identity is a number that no other live class has, and that the same class has again in
// another run. Classes with one identity agree in their bytes, their supertypes' identities, and
// all else that decides their layout and dispatch tables, and in whether they can be unloaded.
// Thread-safe; reaches no safepoint.
#pragma once

#include <cstdint>

#include "model/class.h"

namespace bromo {

// For a class that is complete and has its fingerprint. Arrays go by their elements' identity.
void assign_identity(Class& cls);
// For a class that is discarded, or whose code no longer follows from its bytes.
void withdraw_identity(Class& cls);
void forget_dead_identities();

// Null if there is none. It may be unreachable, and so be unloaded at the next safepoint.
Class* class_with_identity(uint64_t identity);

}  // namespace bromo
