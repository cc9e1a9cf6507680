// Tagged logging, selected by -Xlog and -verbose, in the line format that log readers parse.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace bromo {

// A tag set. logging/log_request.cc spells each one's name ("class,load").
enum class LogTag : uint8_t {
  kClassLoad,
  kClassLoadCause,
  kClassInit,
  kClassUnload,
  kGc,
  kGcStart,
  kGcHeap,
  kGcPhases,
  kGcAge,
  kGcInit,
  kGcMetaspace,
  kGcCpu,
  kGcMarking,
  kGcErgo,
  kGcRef,
  kGcHeapExit,
  kJitCompilation,
  kJitInlining,
  kDeoptimization,
  kJniResolve,
  kSafepoint,
  kCache,
  kCount
};

enum class LogLevel : uint8_t { kOff, kError, kWarning, kInfo, kDebug, kTrace };

bool is_logged(LogTag tag, LogLevel level = LogLevel::kInfo);
void write_log_line(LogTag tag, LogLevel level, std::string_view text);

template <LogLevel kLevel = LogLevel::kInfo, typename... Args>
void log(LogTag tag, fmt::format_string<Args...> format, Args&&... args) {
  if (!is_logged(tag, kLevel)) return;
  write_log_line(tag, kLevel, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace bromo
