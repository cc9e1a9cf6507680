#pragma once

#include <string>
#include <vector>

namespace bromo {

// Runs a command with no shell and its standard output discarded, and returns its exit status.
// Throws if it cannot be started.
int run_quietly(const std::vector<std::string>& command);

}  // namespace bromo
