#include "base/version.h"

#include "base/options.h"

namespace bromo {

std::string_view vm_version() { return BROMO_VERSION; }

std::string_view vm_info() {
  // In the order of ExecutionMode.
  constexpr std::string_view kModes[] = {"mixed mode", "interpreted mode", "compiled mode"};
  return kModes[to_number(options().execution_mode)];
}

}  // namespace bromo
