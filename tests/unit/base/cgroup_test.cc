#include "base/cgroup.h"

#include <gtest/gtest.h>

#include "temporary_folder.h"

namespace bromo {
namespace {

TEST(Cgroup, Version2TakesTheTightestLimitOfAnyAncestor) {
  const TemporaryFolder root;
  root.write("outer/memory.max", "1000\n");
  root.write("outer/cpu.max", "max 100000\n");
  root.write("outer/inner/memory.max", "max\n");
  root.write("outer/inner/cpu.max", "250000 100000\n");
  const CgroupLimits limits = read_cgroup_limits("0::/outer/inner\n", root.path());
  EXPECT_EQ(limits.memory, 1000);
  EXPECT_EQ(limits.processors, 3);
}

TEST(Cgroup, Version1ContainerShowsItsGroupAsTheRoot) {
  const TemporaryFolder root;
  root.write("memory/memory.limit_in_bytes", "4096\n");
  root.write("cpu/cpu.cfs_quota_us", "50000\n");
  root.write("cpu/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits =
      read_cgroup_limits("4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n", root.path());
  EXPECT_EQ(limits.memory, 4096);
  EXPECT_EQ(limits.processors, 1);
}

TEST(Cgroup, MissingAndUnlimitedFilesSetNoLimit) {
  const TemporaryFolder root;
  root.write("cpu/cpu.cfs_quota_us", "-1\n");
  const CgroupLimits limits = read_cgroup_limits("1:cpu:/\n0::/\nnonsense", root.path());
  EXPECT_EQ(limits.memory, UINT64_MAX);
  EXPECT_EQ(limits.processors, UINT64_MAX);
}

}  // namespace
}  // namespace bromo
