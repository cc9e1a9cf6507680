// How many objects of each class the heap holds, as `jmap -histo` prints it.
#pragma once

#include <string>

#include "threads/thread.h"

namespace bromo {

// With `only_live`, it collects first.
std::string class_histogram(Thread& thread, bool only_live);

}  // namespace bromo
