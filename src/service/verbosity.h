// -verbose:gc and -verbose:class, as beans and agents switch them while the VM runs.
#pragma once

#include "base/logging/log_request.h"

namespace bromo {

inline void set_verbose_collections(bool is_on) {
  set_stdout_log_level(LogTag::kGc, is_on ? LogLevel::kInfo : LogLevel::kWarning);
}

inline void set_verbose_classes(bool is_on) {
  for (const LogTag tag : {LogTag::kClassLoad, LogTag::kClassLoadCause, LogTag::kClassUnload}) {
    set_stdout_log_level(tag, is_on ? LogLevel::kInfo : LogLevel::kWarning);
  }
}

inline bool are_collections_verbose() { return is_logged_to_stdout(LogTag::kGc); }

// That is, all of class+load*.
inline bool are_classes_verbose() {
  return is_logged_to_stdout(LogTag::kClassLoad) && is_logged_to_stdout(LogTag::kClassLoadCause);
}

}  // namespace bromo
