// `bromo install`: makes a JAVA_HOME from this VM and the rest of a host JDK.
#pragma once

#include <filesystem>

namespace bromo {

// Returns the home's absolute path. Throws an exception whose text is meant for the user.
std::filesystem::path install(const std::filesystem::path& host_jdk,
                              const std::filesystem::path& home);

bool is_bromo_home(const std::filesystem::path& folder);

}  // namespace bromo
