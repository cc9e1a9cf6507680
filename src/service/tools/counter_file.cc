#include "service/tools/counter_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <new>

#include "base/bits.h"
#include "base/text.h"

namespace bromo {

// Version 2.0 of the format, little-endian.
struct CounterFile::Header {
  std::array<uint8_t, 4> magic = {0xca, 0xfe, 0xc0, 0xc0};
  uint8_t is_little_endian = 1, major_version = 2, minor_version = 0;
  std::atomic<uint8_t> is_ready = 0;
  uint32_t used = sizeof(Header);
  uint32_t overflow = 0;
  int64_t modified = 0;
  uint32_t first_entry = sizeof(Header);
  std::atomic<uint32_t> entry_count = 0;
};

namespace {

constexpr size_t kFileSize = 32 * kKB;

// The name follows, and then the value.
struct CounterEntry {
  uint32_t size;
  uint32_t name_offset = sizeof(CounterEntry);
  uint32_t text_capacity;
  char type;
  bool is_supported;  // Tools show only these, unless they are asked for all.
  CounterUnit unit;
  uint8_t variability = 3;  // The value may change in any way.
  uint32_t value_offset;
};

std::string counter_folder() {
  passwd entry = {};
  passwd* found = nullptr;
  std::array<char, 4 * kKB> texts = {};
  getpwuid_r(geteuid(), &entry, texts.data(), texts.size(), &found);
  return found == nullptr ? "" : fmt::format("/tmp/hsperfdata_{}", entry.pw_name);
}

// Anyone can make a name in /tmp, so the folder is used only if no one else can write to it.
DIR* open_own_folder(const std::string& path) {
  mkdir(path.c_str(), 0755);
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return nullptr;
  struct stat status = {};
  if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
      (status.st_mode & (S_IWGRP | S_IWOTH)) == 0) {
    return fdopendir(folder);
  }
  close(folder);
  return nullptr;
}

// A VM holds a lock on its file, which shows that it lives even if it is in another pid namespace.
void remove_stale_files(DIR* folder) {
  while (const dirent* entry = readdir(folder)) {
    const auto pid = static_cast<pid_t>(parse_size(entry->d_name).value_or(0));
    if (pid <= 0 || (pid != getpid() && (kill(pid, 0) == 0 || errno != ESRCH))) continue;
    const int file = openat(dirfd(folder), entry->d_name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(dirfd(folder), entry->d_name, 0);
    close(file);
  }
}

// The blocks are allocated first, since a store to a mapped hole on a full disk is a SIGBUS. The
// mapping keeps the lock after the file is closed.
void* map_new_file(int folder, const std::string& name) {
  const int file = openat(folder, name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  void* memory = MAP_FAILED;
  if (flock(file, LOCK_EX | LOCK_NB) == 0 && posix_fallocate(file, 0, kFileSize) == 0) {
    memory = mmap(nullptr, kFileSize, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  close(file);
  if (memory != MAP_FAILED) return memory;
  unlinkat(folder, name.c_str(), 0);
  return nullptr;
}

}  // namespace

bool CounterFile::create() {
  const std::string folder_path = counter_folder();
  DIR* folder = open_own_folder(folder_path);
  if (folder == nullptr) return false;
  remove_stale_files(folder);
  const std::string name = std::to_string(getpid());
  void* memory = map_new_file(dirfd(folder), name);
  closedir(folder);
  if (memory == nullptr) return false;
  path_ = folder_path + "/" + name;
  header_ = new (memory) Header;
  return true;
}

void CounterFile::remove() const {
  if (header_ != nullptr) unlink(path_.c_str());
}

void CounterFile::set(const std::string& name, CounterUnit unit, int64_t value) {
  const std::span<char> place = find_or_add(name, unit, sizeof value);
  if (!place.empty()) std::memcpy(place.data(), &value, sizeof value);
}

void CounterFile::set(const std::string& name, std::string_view text, size_t capacity) {
  const std::span<char> place =
      find_or_add(name, CounterUnit::kString, std::max(capacity, text.size()) + 1);
  if (!place.empty()) place[text.copy(place.data(), place.size() - 1)] = '\0';
}

void CounterFile::mark_ready() { header_->is_ready = 1; }

std::span<char> CounterFile::find_or_add(const std::string& name, CounterUnit unit, size_t size) {
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  const size_t value_offset = align_up(sizeof(CounterEntry) + name.size() + 1, sizeof(int64_t));
  const size_t entry_size = align_up(value_offset + size, sizeof(int64_t));
  if (header_->used + entry_size > kFileSize) return {};

  char* start = reinterpret_cast<char*>(header_) + header_->used;
  const bool is_text = unit == CounterUnit::kString;
  new (start) CounterEntry{.size = static_cast<uint32_t>(entry_size),
                           .text_capacity = static_cast<uint32_t>(is_text ? size : 0),
                           .type = is_text ? 'B' : 'J',
                           .is_supported = name.starts_with("java."),
                           .unit = unit,
                           .value_offset = static_cast<uint32_t>(value_offset)};
  name.copy(start + sizeof(CounterEntry), name.size());
  header_->used += entry_size;
  header_->entry_count++;
  return values_[name] = {start + value_offset, size};
}

}  // namespace bromo
