// Turns the options that JNI_CreateJavaVM receives, and those in the environment, into Options.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/options.h"

namespace bromo {

struct VmOption {
  std::string_view text;
  void* extra;
};

struct ParsedOptions {
  Options options;
  std::string error;  // Empty on success. Otherwise for the user, without a final newline.
};

// A system property as the running VM was given it. Empty if it was not.
std::string given_property(std::string_view key);

// Any such option asks for the JMX agent.
bool is_management_property(std::string_view option);

// Also starts the logs that were asked for, and prints warnings.
ParsedOptions parse_options(std::span<const VmOption> given, bool ignore_unrecognized);

}  // namespace bromo
