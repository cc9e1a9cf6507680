// The system properties that the VM, rather than the class library, supplies.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "threads/thread.h"

namespace bromo {

using Properties = std::vector<std::pair<std::string, std::string>>;

// The VM's own and the user's, each key once.
Properties vm_properties();

// False for those that say what the VM is.
bool is_overridable_property(std::string_view key);
// As if it had been given last on the command line. Only before the VM is built.
void override_property(std::string_view key, std::string_view value);

// Command lines and paths are in the locale's encoding.
Result<Handle<>> new_platform_string(Thread& thread, const std::string& text);

}  // namespace bromo
