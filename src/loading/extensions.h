// -Djava.ext.dirs: jars that the platform loader serves, as the extension loader once did.
#pragma once

#include "threads/thread.h"

namespace bromo {

// Call it once the module system is up, before the system loader has loaded anything. Does nothing
// if no directory was given.
Result<void> serve_extension_directories(Thread& thread);

}  // namespace bromo
