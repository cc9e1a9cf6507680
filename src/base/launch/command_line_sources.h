// Gathers options from everywhere that they can come from, in the order that they apply:
// a -XX:Flags file, JAVA_TOOL_OPTIONS, the launcher, _JAVA_OPTIONS. A -XX:VMOptionsFile is
// replaced by its content where it stands.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/launch/command_line.h"

namespace bromo {

struct GatheredOptions {
  std::vector<std::string> options;
  std::string error;
};

GatheredOptions gather_options(std::span<const VmOption> given);

}  // namespace bromo
