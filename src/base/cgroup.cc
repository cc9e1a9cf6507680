// A group is bound by every ancestor's limit, so the smallest on the way to the root counts.
// The same walk serves containers, which show their own group as the root and hide the rest.
#include "base/cgroup.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace bromo {
namespace {

// Files say "max" or -1 for no limit, and neither is a size.
std::optional<uint64_t> read_number(const std::string& path, size_t position = 0) {
  const std::string text = read_text_file(path).value_or("");
  const std::vector<std::string_view> words = words_of(text);
  return position < words.size() ? parse_size(words[position]) : std::nullopt;
}

void limit_memory(CgroupLimits& limits, const std::string& path) {
  limits.memory = std::min(limits.memory, read_number(path).value_or(UINT64_MAX));
}

void limit_processors(CgroupLimits& limits, const std::string& quota_path,
                      const std::string& period_path, size_t period_position) {
  const uint64_t quota = read_number(quota_path).value_or(0);
  if (quota == 0) return;
  const uint64_t period = read_number(period_path, period_position).value_or(0);
  if (period != 0) limits.processors = std::min(limits.processors, (quota - 1) / period + 1);
}

std::vector<std::string> group_and_ancestors(const std::string& mount, std::string_view group) {
  std::vector<std::string> folders = {mount + "/"};
  for (const std::string_view name : split(group, '/')) {
    if (name == "..") break;  // A group outside our namespace cannot be read.
    if (!name.empty()) folders.push_back(folders.back() + std::string(name) + "/");
  }
  return folders;
}

}  // namespace

CgroupLimits read_cgroup_limits(std::string_view membership, const std::string& root) {
  CgroupLimits limits;
  // Each line is ID:CONTROLLERS:PATH. Version 2 has one line, with ID 0 and no controllers.
  for (const std::string_view line : split(membership, '\n')) {
    const auto [id, rest] = split_once(line, ':');
    const auto [controller_list, group] = split_once(rest, ':');
    const std::vector<std::string_view> controllers = split(controller_list, ',');
    if (id == "0") {
      for (const std::string& folder : group_and_ancestors(root, group)) {
        limit_memory(limits, folder + "memory.max");
        limit_processors(limits, folder + "cpu.max", folder + "cpu.max", 1);
      }
    }
    if (std::ranges::count(controllers, "memory") > 0) {
      for (const std::string& folder : group_and_ancestors(root + "/memory", group)) {
        limit_memory(limits, folder + "memory.limit_in_bytes");
      }
    }
    if (std::ranges::count(controllers, "cpu") > 0) {
      for (const std::string& folder : group_and_ancestors(root + "/cpu", group)) {
        limit_processors(limits, folder + "cpu.cfs_quota_us", folder + "cpu.cfs_period_us", 0);
      }
    }
  }
  return limits;
}

}  // namespace bromo
