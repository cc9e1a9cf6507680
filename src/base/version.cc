#include "base/version.h"

#include "base/options.h"
#include "base/text.h"

namespace bromo {

std::string_view vm_version() { return BROMO_VERSION; }

std::string_view vm_info() {
  // In the order of ExecutionMode.
  constexpr std::string_view kModes[] = {"mixed mode", "interpreted mode", "compiled mode"};
  return kModes[to_number(options().execution_mode)];
}

std::string jdk_version_text() {
  const std::string release = read_text_file(options().java_home + "/release").value_or("");
  for (std::string_view line : split(release, '\n')) {
    if (consume_prefix(line, "JAVA_VERSION=\"")) return std::string(split_once(line, '"').before);
  }
  return "unknown";
}

}  // namespace bromo
