// The option `--finalization=disabled` of JDK 21 and later.
#pragma once

#include <string>

#include "base/options.h"

namespace bromo {

inline bool is_finalization_enabled() {
  static const bool kIsEnabled = [] {
    bool is_enabled = true;
    for (const std::string& argument : options().arguments) {
      if (argument.starts_with("--finalization=")) is_enabled = argument.ends_with("=enabled");
    }
    return is_enabled;
  }();
  return kIsEnabled;
}

}  // namespace bromo
