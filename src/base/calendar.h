// Dates and times as text.
#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <string>

namespace bromo {

enum class TimeZone : uint8_t { kLocal, kUtc };

// `format` is strftime's, for a result of under 64 bytes.
inline std::string format_time(const char* format, time_t seconds = time(nullptr),
                               TimeZone zone = TimeZone::kLocal) {
  const auto to_calendar = zone == TimeZone::kUtc ? gmtime_r : localtime_r;
  tm calendar = {};
  std::array<char, 64> text = {};
  return {text.data(),
          strftime(text.data(), text.size(), format, to_calendar(&seconds, &calendar))};
}

}  // namespace bromo
