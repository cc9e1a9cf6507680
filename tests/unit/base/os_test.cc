#include "base/os.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace bromo {
namespace {

// The kernel's "VmFlags" line for the mapping that holds the address.
std::string flags_of_mapping(Address address) {
  std::ifstream mappings("/proc/self/smaps");
  bool is_inside = false;
  for (std::string line; std::getline(mappings, line);) {
    Address start = 0, end = 0;
    char dash = 0;
    if (std::istringstream(line) >> std::hex >> start >> dash >> end && dash == '-') {
      is_inside = address >= start && address < end;
    }
    if (is_inside && line.starts_with("VmFlags:")) return line;
  }
  return {};
}

TEST(Os, AMappingGetsNoHugePagesUnasked) {
  if (!std::filesystem::exists("/sys/kernel/mm/transparent_hugepage")) GTEST_SKIP();
  constexpr size_t kSize = 8 * kMB;
  Address start = os::map(kSize, os::Access::kReadWrite);
  EXPECT_NE(flags_of_mapping(start).find(" nh"), std::string::npos);
  os::unmap(start, kSize);
}

}  // namespace
}  // namespace bromo
