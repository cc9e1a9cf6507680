// `bromo cache`. Each function throws an exception whose text is meant for the user.
#pragma once

#include <string>
#include <vector>

namespace bromo {

void list_cache();
void clear_cache();
// Runs the command until the cache stops growing.
void warm_cache(const std::vector<std::string>& command);

}  // namespace bromo
