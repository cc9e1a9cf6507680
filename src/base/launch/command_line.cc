#include "base/launch/command_line.h"

#include "base/launch/command_line_sources.h"
#include "base/launch/option_parser.h"
#include "base/uptime.h"

namespace bromo {

std::string given_property(std::string_view key) {
  for (const auto& [name, value] : options().properties) {
    if (name == key) return value;
  }
  return {};
}

bool is_management_property(std::string_view option) {
  return option.starts_with("-Dcom.sun.management");
}

ParsedOptions parse_options(std::span<const VmOption> given, bool ignore_unrecognized) {
  uptime_nanos();
  const GatheredOptions gathered = gather_options(given);
  if (!gathered.error.empty()) return {.error = gathered.error};
  ParsedOptions parsed = OptionParser(ignore_unrecognized).parse(gathered.options);
  for (const VmOption& option : given) {
    if (option.text != "exit") continue;
    parsed.options.exit_hook = reinterpret_cast<void (*)(int32_t)>(option.extra);
  }
  return parsed;
}

}  // namespace bromo
