// How the VM names itself: the java.vm.* properties.
#pragma once

#include <string>
#include <string_view>

namespace bromo {

inline constexpr std::string_view kVmName = "Bromo 64-Bit Server VM";
inline constexpr std::string_view kVmVendor = "Bromo";
std::string_view vm_version();
std::string_view vm_info();
// As the home's `release` file has it: "17.0.21".
std::string jdk_version_text();

}  // namespace bromo
