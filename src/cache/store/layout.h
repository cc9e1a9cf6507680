// Where the cache is, and what its files are called. The `bromo` tool uses this too.
//
//   <root>/<program>-<16 hex digits>/<time>.segment
//
// A program's folder is a shelf. Its segments sort from oldest to newest.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>

namespace bromo::cache {

inline constexpr std::string_view kSegmentSuffix = ".segment";
inline constexpr std::string_view kDraftSuffix = ".draft";
inline constexpr size_t kShelfIdLength = 16;
// The boot image is a shelf too, in the Java home.
inline constexpr std::string_view kImageFolder = "lib/server/image";

// In the environment of the runs that `bromo cache warm` makes.
inline constexpr const char* kWarmingVariable = "BROMO_CACHE_WARMING";

// Empty if the user has no place for it.
inline std::string cache_root() {
  auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string(value == nullptr ? "" : value);
  };
  if (std::string chosen = variable("BROMO_CACHE_DIR"); !chosen.empty()) return chosen;
  // The XDG Base Directory Specification says to ignore a relative path.
  if (std::string base = variable("XDG_CACHE_HOME"); base.starts_with('/')) return base + "/bromo";
  std::string home = variable("HOME");
  return home.starts_with('/') ? home + "/.cache/bromo" : "";
}

// The root may hold things that are not ours, and those are never touched.
inline bool is_shelf_name(std::string_view name) {
  return name.size() > kShelfIdLength && name[name.size() - kShelfIdLength - 1] == '-' &&
         name.find_first_not_of("0123456789abcdef", name.size() - kShelfIdLength) == name.npos;
}
inline bool is_cache_file(std::string_view name) {
  return name.ends_with(kSegmentSuffix) || name.ends_with(kDraftSuffix);
}

}  // namespace bromo::cache
