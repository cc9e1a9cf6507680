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

// Also starts the logs that were asked for, and prints warnings and -XX:+PrintFlagsFinal.
ParsedOptions parse_options(std::span<const VmOption> given, bool ignore_unrecognized);

}  // namespace bromo
