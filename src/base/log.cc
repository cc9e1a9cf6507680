// Each output has a level for every tag set, and its own decorators.
// With no -Xlog, warnings and errors go to standard output.
#include "base/log.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <mutex>
#include <vector>

#include "base/calendar.h"
#include "base/logging/log_file.h"
#include "base/logging/log_request.h"
#include "base/os.h"
#include "base/uptime.h"

namespace bromo {
namespace {

using Levels = std::array<LogLevel, kLogTagCount>;

struct Output {
  std::string name;
  LogFile file;
  Levels levels = {};
  LogDecorators decorators = {};
  // A decoration is padded to the widest so far, which keeps the columns straight.
  std::array<size_t, to_number(LogDecorator::kCount)> widths = {};
};

constinit std::mutex output_lock;
constinit std::vector<Output> outputs;
// The most detailed level that any output wants. Read without the lock.
constinit std::array<std::atomic<LogLevel>, kLogTagCount> wanted = {};

std::string iso_8601_now(TimeZone zone) {
  const int64_t nanos = os::wall_clock_nanos();
  const std::string format =
      fmt::format("%Y-%m-%dT%H:%M:%S.{:03}%z", nanos % kNanosPerSecond / kNanosPerMilli);
  return format_time(format.c_str(), nanos / kNanosPerSecond, zone);
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

std::string decoration(LogDecorator decorator, LogTag tag, LogLevel level) {
  switch (decorator) {
    case LogDecorator::kTime:
      return iso_8601_now(TimeZone::kLocal);
    case LogDecorator::kUtcTime:
      return iso_8601_now(TimeZone::kUtc);
    case LogDecorator::kUptime:
      return fmt::format("{:.3f}s", to_seconds(uptime_nanos()));
    case LogDecorator::kTimeMillis:
      return fmt::format("{}ms", os::wall_clock_nanos() / kNanosPerMilli);
    case LogDecorator::kUptimeMillis:
      return fmt::format("{}ms", uptime_nanos() / kNanosPerMilli);
    case LogDecorator::kTimeNanos:
      return fmt::format("{}ns", os::monotonic_nanos());
    case LogDecorator::kUptimeNanos:
      return fmt::format("{}ns", uptime_nanos());
    case LogDecorator::kHostName:
      return host_name();
    case LogDecorator::kPid:
      return std::to_string(getpid());
    case LogDecorator::kTid:
      return std::to_string(gettid());
    case LogDecorator::kLevel:
      return std::string(log_level_name(level));
    default:
      return std::string(log_tag_name(tag));
  }
}

void write_line(Output& output, LogTag tag, LogLevel level, std::string_view text) {
  std::string line;
  for (size_t i = 0; i < output.decorators.size(); ++i) {
    if (!output.decorators[i]) continue;
    const std::string value = decoration(static_cast<LogDecorator>(i), tag, level);
    output.widths[i] = std::max(output.widths[i], value.size());
    line += fmt::format("[{:<{}}]", value, output.widths[i]);
  }
  output.file.write(fmt::format("{}{}{}\n", line, line.empty() ? "" : " ", text));
}

void update_wanted_levels() {
  for (size_t i = 0; i < kLogTagCount; ++i) {
    LogLevel level = LogLevel::kOff;
    for (const Output& output : outputs) level = std::max(level, output.levels[i]);
    wanted[i] = level;
  }
}

std::string apply(std::string_view text) {
  LogRequest request;
  if (std::string error = parse_log_request(text, request); !error.empty()) return error;
  auto output = std::ranges::find(outputs, request.output, &Output::name);
  if (output == outputs.end()) {
    LogFile file;
    if (std::string error = file.open(request.output, request.rotation); !error.empty()) {
      return error;
    }
    output = outputs.insert(output, {.name = request.output, .file = std::move(file)});
  }
  output->decorators = request.decorators;
  for (size_t i = 0; i < kLogTagCount; ++i) {
    output->levels[i] = request.levels[i].value_or(output->levels[i]);
  }
  update_wanted_levels();
  return {};
}

void add_default_output() {
  if (outputs.empty()) apply("all=warning");
}

}  // namespace

bool is_logged(LogTag tag, LogLevel level) {
  return level <= std::max(LogLevel::kWarning, wanted[to_number(tag)].load());
}

void write_log_line(LogTag tag, LogLevel level, std::string_view text) {
  const std::scoped_lock lock(output_lock);
  add_default_output();
  for (Output& output : outputs) {
    if (level <= output.levels[to_number(tag)]) write_line(output, tag, level, text);
  }
}

std::string configure_log(std::string_view text) {
  if (text == "async") return {};
  const std::scoped_lock lock(output_lock);
  add_default_output();
  if (text != "disable") return apply(text);
  for (Output& output : outputs) output.levels = {};
  update_wanted_levels();
  return {};
}

bool is_logged_to_stdout(LogTag tag) {
  const std::scoped_lock lock(output_lock);
  return !outputs.empty() && outputs.front().levels[to_number(tag)] >= LogLevel::kInfo;
}

void set_stdout_log_level(LogTag tag, LogLevel level) {
  const std::scoped_lock lock(output_lock);
  add_default_output();
  outputs.front().levels[to_number(tag)] = level;
  update_wanted_levels();
}

}  // namespace bromo
