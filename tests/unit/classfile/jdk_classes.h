// The class files of the host JDK, read straight from its runtime image. libjimage is of no use
// here, since it links against a VM.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace bromo {

struct JdkClass {
  std::string module;
  std::span<const uint8_t> bytes;
};

// By class name. `module-info` files are left out.
const std::map<std::string, JdkClass, std::less<>>& jdk_classes();

}  // namespace bromo
