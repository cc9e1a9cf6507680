// What jcmd and jmap print about classes and their loaders.
#pragma once

#include <string>

#include "threads/thread.h"

namespace bromo {

// A row for each loader, with the count and size of its classes.
std::string loader_statistics(Thread& thread);
// Each loader under its parent.
std::string loader_tree(Thread& thread, bool with_classes);
// The classes of the objects that wait for their finalisers.
Result<std::string> finalizer_queue(Thread& thread);

}  // namespace bromo
