// Defines classes for the platform and application loaders without calling them.
//
// The first class of a package from each jar, folder or module is left to the loader, which opens
// the source, defines the Package, checks its seal and makes the ProtectionDomain. That class is
// the package's precedent. For a later class that the loader would find in the same source, all of
// that would only repeat, so the VM defines it with the precedent's domain.
#pragma once

#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Null if the loader must be asked.
Result<Class*> load_by_shortcut(Thread& thread, Loader& loader, std::string_view name);

}  // namespace bromo
