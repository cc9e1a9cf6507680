#include "base/jdk_release.h"

#include <fmt/core.h>

#include "base/text.h"

namespace bromo {
namespace {

constinit const JdkRelease* selected = &kJdkReleases[0];

}  // namespace

std::string select_jdk_release(const std::string& java_home) {
  std::string text = read_text_file(java_home + "/release").value_or("");
  for (std::string_view line : split(text, '\n')) {
    if (!consume_prefix(line, "JAVA_VERSION=\"")) continue;
    std::string_view version = split_once(line, '"').before;
    const JdkRelease* release = find_jdk_release(version);
    if (release == nullptr) {
      return fmt::format("This is JDK {}, but Bromo needs JDK {}", version, kSupportedJdks);
    }
    selected = release;
    return {};
  }
  return fmt::format("{} has no release file with a JAVA_VERSION", java_home);
}

const JdkRelease& jdk_release() { return *selected; }

}  // namespace bromo
