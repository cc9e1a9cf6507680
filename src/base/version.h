// How the VM names itself: the java.vm.* properties.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bromo {

inline constexpr std::string_view kVmName = "Bromo 64-Bit Server VM";
inline constexpr std::string_view kVmVendor = "Bromo";
std::string_view vm_version();
std::string_view vm_info();
// As the home's `release` file has it: "17.0.21".
std::optional<std::string> read_jdk_version(const std::string& java_home);
std::string jdk_version_text();  // That of the running VM's home.

}  // namespace bromo
