#include "base/host.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "base/cgroup.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"

namespace bromo {
namespace {

CgroupLimits container_limits() {
  if (!options().use_container_support) return {};
  static const CgroupLimits kLimits =
      read_cgroup_limits(read_text_file("/proc/self/cgroup").value_or(""), "/sys/fs/cgroup");
  return kLimits;
}

uint64_t ask_for_affinity() {
  std::array<cpu_set_t, 8> mask;  // Room for the 8192 processors that Linux allows.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return get_nprocs();
  return CPU_COUNT_S(sizeof mask, mask.data());
}

// Libraries ask often, and the answer hardly ever changes.
uint64_t processors_in_affinity_mask() {
  constexpr int64_t kNanosValid = 20'000'000;
  static std::atomic<uint64_t> count = 0;
  static std::atomic<int64_t> valid_until = 0;
  if (int64_t now = os::monotonic_nanos(); now >= valid_until) {
    count = ask_for_affinity();
    valid_until = now + kNanosValid;
  }
  return count;
}

}  // namespace

int available_processors() {
  const uint64_t chosen = options().active_processor_count;
  if (chosen != 0) return static_cast<int>(chosen);
  return static_cast<int>(std::min(processors_in_affinity_mask(), container_limits().processors));
}

uint64_t available_memory() {
  if (options().max_ram != 0) return options().max_ram;
  struct sysinfo machine = {};
  sysinfo(&machine);
  return std::min(machine.totalram * machine.mem_unit, container_limits().memory);
}

uint64_t available_address_space() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

}  // namespace bromo
