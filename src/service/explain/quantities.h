// Numbers as a reader wants them: "812 MB", "1.9 M".
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

#include "base/bits.h"

namespace bromo {

inline std::string describe_bytes(uint64_t bytes) {
  if (bytes < 10 * kKB) return fmt::format("{} B", bytes);
  if (bytes < 10 * kMB) return fmt::format("{} KB", bytes / kKB);
  return fmt::format("{} MB", bytes / kMB);
}

inline std::string describe_count(uint64_t count) {
  if (count < 10'000) return fmt::format("{}", count);
  if (count < 1'000'000) return fmt::format("{} k", count / 1000);
  return fmt::format("{}.{} M", count / 1'000'000, count / 100'000 % 10);
}

}  // namespace bromo
