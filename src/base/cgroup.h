// The limits that control groups, version 1 or 2, put on a process.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bromo {

struct CgroupLimits {
  uint64_t processors = UINT64_MAX;  // The CPU quota, rounded up.
  uint64_t memory = UINT64_MAX;
};

// `membership` is the text of /proc/self/cgroup, and `root` is where the hierarchies are mounted.
CgroupLimits read_cgroup_limits(std::string_view membership, const std::string& root);

}  // namespace bromo
