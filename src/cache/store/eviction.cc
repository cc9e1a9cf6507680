#include "cache/store/eviction.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "base/log.h"
#include "cache/store/layout.h"
#include "cache/store/shelf.h"

namespace bromo::cache {
namespace {

constexpr time_t kSecondsUntilAbandoned = 3600;

struct ShelfUsage {
  std::string folder;
  std::pair<time_t, long> last_use;
  std::vector<std::string> files;
  size_t size = 0;
};

ShelfUsage measure(const std::string& folder) {
  ShelfUsage usage{folder};
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return usage;
  usage.last_use = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  for (const std::string& name : list_folder(folder)) {
    std::string path = folder + "/" + name;
    if (!is_cache_file(name) || lstat(path.c_str(), &status) != 0) continue;
    if (name.ends_with(kDraftSuffix) && time(nullptr) - status.st_mtime > kSecondsUntilAbandoned) {
      unlink(path.c_str());
      continue;
    }
    usage.files.push_back(path);
    usage.size += status.st_size;
  }
  return usage;
}

}  // namespace

void evict(const std::string& root, const std::string& own_shelf, size_t max_size) {
  std::vector<ShelfUsage> shelves;
  size_t total = 0;
  for (const std::string& name : list_folder(root)) {
    if (!is_shelf_name(name)) continue;
    ShelfUsage usage = measure(root + "/" + name);
    if (usage.folder != own_shelf) total += shelves.emplace_back(std::move(usage)).size;
  }
  std::ranges::sort(shelves, {}, &ShelfUsage::last_use);
  for (const ShelfUsage& shelf : shelves) {
    if (total <= max_size) return;
    log(LogTag::kCache, "Evicted {}", shelf.folder);
    for (const std::string& file : shelf.files) unlink(file.c_str());
    rmdir(shelf.folder.c_str());
    total -= shelf.size;
  }
}

}  // namespace bromo::cache
