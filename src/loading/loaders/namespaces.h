// Changes to the loaders' namespaces, and the loading constraints that they must obey (JVMS 5.3.4).
// One lock makes each check and its change a single step.
#pragma once

#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Records that `loader` defined or initiated `cls`, unless it has a class of that name already.
// Returns the one that it then has. Throws LinkageError if a constraint forbids it, and reaches no
// safepoint otherwise.
Result<Class*> record_class(Thread& thread, Loader& loader, Class& cls);

// Requires the two loaders to agree on each class in a field or method descriptor. Returns the name
// of one on which they cannot, or nothing. Never reaches a safepoint.
std::string_view constrain_loaders(const Loader& a, const Loader& b, std::string_view descriptor);

void forget_dead_constraints();

}  // namespace bromo
