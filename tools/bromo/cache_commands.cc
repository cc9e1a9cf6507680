#include "cache_commands.h"

#include <sys/stat.h>

#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <stdexcept>

#include "cache/store/layout.h"
#include "process.h"

namespace bromo {
namespace {

namespace fs = std::filesystem;

constexpr int kMostWarmingRuns = 4;

fs::path root() {
  const std::string path = cache::cache_root();
  if (path.empty()) throw std::runtime_error("there is no cache: set HOME or BROMO_CACHE_DIR");
  return path;
}

template <typename Predicate>
std::vector<fs::path> entries_of(const fs::path& folder, Predicate is_wanted) {
  std::vector<fs::path> paths;
  if (!fs::is_directory(fs::symlink_status(folder / "."))) return paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_symlink() && is_wanted(entry.path().filename().string())) paths.push_back(entry);
  }
  std::ranges::sort(paths);
  return paths;
}

std::vector<fs::path> shelves() { return entries_of(root(), cache::is_shelf_name); }
std::vector<fs::path> files_of(const fs::path& shelf) {
  return entries_of(shelf, cache::is_cache_file);
}

// A running VM may merge a file away at any moment.
uintmax_t size_of(const fs::path& shelf) {
  uintmax_t total = 0;
  struct stat status{};
  for (const fs::path& file : files_of(shelf))
    total += stat(file.c_str(), &status) == 0 ? status.st_size : 0;
  return total;
}

uintmax_t total_size() {
  uintmax_t total = 0;
  for (const fs::path& shelf : shelves()) total += size_of(shelf);
  return total;
}

void print_size(uintmax_t bytes) {
  std::cout << std::fixed << std::setprecision(1) << std::setw(8) << bytes / (1024.0 * 1024)
            << " MB  ";
}

}  // namespace

void list_cache() {
  for (const fs::path& shelf : shelves()) {
    struct stat status{};
    if (stat(shelf.c_str(), &status) != 0) continue;
    print_size(size_of(shelf));
    std::cout << std::put_time(std::localtime(&status.st_mtime), "%F %R  ")
              << shelf.filename().string() << '\n';
  }
  print_size(total_size());
  std::cout << "in " << root().string() << '\n';
}

void clear_cache() {
  for (const fs::path& shelf : shelves()) {
    for (const fs::path& file : files_of(shelf)) fs::remove(file);
    if (fs::is_directory(shelf) && fs::is_empty(shelf)) fs::remove(shelf);
  }
}

void warm_cache(const std::vector<std::string>& command) {
  // A VM that sees this finishes its queued compilations before it exits.
  setenv(cache::kWarmingVariable, "1", 1);
  for (int run = 0; run < kMostWarmingRuns; run++) {
    const uintmax_t before = total_size();
    if (const int status = run_quietly(command); status != 0) {
      throw std::runtime_error(command[0] + " ended with status " + std::to_string(status));
    }
    if (total_size() == before) break;
  }
  list_cache();
}

}  // namespace bromo
