#include "base/jdk_release.h"

#include <fmt/core.h>

#include "base/version.h"

namespace bromo {
namespace {

constinit const JdkRelease* selected = &kJdkReleases[0];

}  // namespace

std::string select_jdk_release(const std::string& java_home) {
  const std::optional<std::string> version = read_jdk_version(java_home);
  if (!version) return fmt::format("{} has no release file with a JAVA_VERSION", java_home);
  const JdkRelease* release = find_jdk_release(*version);
  if (release == nullptr) {
    return fmt::format("This is JDK {}, but Bromo needs JDK {}", *version, kSupportedJdks);
  }
  selected = release;
  return {};
}

const JdkRelease& jdk_release() { return *selected; }

}  // namespace bromo
