// Defines classes for the JDK's loaders and for URLClassLoaders, without running their Java code.
//
// The first class of a package from each jar, folder or module is left to the loader, which opens
// the source, defines the Package, checks its seal and makes the ProtectionDomain. That class is
// the package's precedent. For a later class that the loader would find in the same source, all of
// that would only repeat, so the VM defines it with the precedent's domain.
#pragma once

#include <string_view>

#include "base/function_ref.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// In place of `loadClass`, for the platform and application loaders. Null if that must be called.
Result<Class*> load_by_shortcut(Thread& thread, Loader& loader, std::string_view name);

// The search of URLClassLoader.findClass, which `in_java` does the long way. Null if there is no
// such class.
Result<Class*> find_on_url_path(Thread& thread, Loader& loader, std::string_view name,
                                FunctionRef<Result<Class*>()> in_java);

}  // namespace bromo
