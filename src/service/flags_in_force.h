// The flags as tools show them.
#pragma once

#include <string>

#include "base/flags.h"

namespace bromo {

// The options, with the VM's own choice in place of those that were left to it.
Options options_in_force();

// The flags that are not at their defaults, as they would be written on a command line.
std::string changed_flags();

}  // namespace bromo
