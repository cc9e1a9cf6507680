// The flags as tools show them.
#pragma once

#include <string>

#include "base/launch/flags.h"
#include "threads/thread.h"

namespace bromo {

// The options, with the VM's own choice in place of those that were left to it.
Options options_in_force();

// Only those about heap dumps may change while the VM runs.
bool is_changeable(const Flag& flag);
// Throws IllegalArgumentException for any other flag, or a bad value.
Result<void> change_flag(Thread& thread, std::string_view name, std::string_view value);

// The flags that are not at their defaults, as they would be written on a command line.
std::string changed_flags();

}  // namespace bromo
