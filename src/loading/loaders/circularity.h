// Detects a class that would be its own supertype (JVMS 5.3.5), also when several threads each load
// one part of the cycle and would otherwise wait for each other.
#pragma once

#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Loads a supertype of the class `name`, which is being defined. Throws ClassCircularityError.
Result<Class*> load_supertype(Thread& thread, Loader& loader, std::string_view name,
                              std::string_view supertype);

// If another thread is defining the class and waits for a supertype, loads that first. This thread
// then finds any cycle, where it would otherwise have waited for the loader's lock on the name.
Result<void> join_supertype_request(Thread& thread, Loader& loader, std::string_view name);

}  // namespace bromo
