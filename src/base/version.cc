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

std::optional<std::string> read_jdk_version(const std::string& java_home) {
  const std::string release = read_text_file(java_home + "/release").value_or("");
  for (std::string_view line : split(release, '\n')) {
    if (consume_prefix(line, "JAVA_VERSION=\"")) return std::string(split_once(line, '"').before);
  }
  return std::nullopt;
}

std::string jdk_version_text() { return read_jdk_version(options().java_home).value_or("unknown"); }

}  // namespace bromo
