// What one -Xlog option asks for: -Xlog:[selections][:[output][:[decorators][:rotation]]].
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bits.h"
#include "base/log.h"

namespace bromo {

inline constexpr size_t kLogTagCount = to_number(LogTag::kCount);

// In the order that they are printed.
enum class LogDecorator : uint8_t {
  kTime,
  kUtcTime,
  kUptime,
  kTimeMillis,
  kUptimeMillis,
  kTimeNanos,
  kUptimeNanos,
  kHostName,
  kPid,
  kTid,
  kLevel,
  kTags,
  kCount
};
using LogDecorators = std::array<bool, to_number(LogDecorator::kCount)>;

struct LogRotation {
  uint64_t file_count = 5;  // Zero turns rotation off.
  uint64_t file_size = 20 * kMB;
};

struct LogRequest {
  std::array<std::optional<LogLevel>, kLogTagCount> levels;  // Empty for tags not selected.
  std::string output;                                        // "stdout", "stderr" or a file.
  LogDecorators decorators = {};
  LogRotation rotation;
};

std::string_view log_tag_name(LogTag tag);
std::string_view log_level_name(LogLevel level);
std::string log_help();

// `text` is what follows "-Xlog:". Each of these returns an error or nothing.
[[nodiscard]] std::string parse_log_request(std::string_view text, LogRequest& request);
[[nodiscard]] std::string configure_log(std::string_view text);
bool is_logged_to_stdout(LogTag tag);
void set_stdout_log_level(LogTag tag, LogLevel level);

}  // namespace bromo
